package kitty

import (
	_ "embed" // For the plugin's files.
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ahem/internal/config"
)

var (
	//go:embed ahem.conf
	settings string
	//go:embed watcher.py
	watcher string
	//go:embed ask.py
	kitten string
)

// Include is the line for kitty.conf. As a pattern, it is silent on a machine that shares the file but has no plugin.
const Include = "globinclude ahem/*.conf"

// Conf is the path of kitty.conf, which need not exist.
func Conf() string {
	if dir := os.Getenv("KITTY_CONFIG_DIRECTORY"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "kitty.conf")
	}
	usual := filepath.Join(config.XDG("XDG_CONFIG_HOME", ".config"), "kitty", "kitty.conf")
	for _, path := range []string{usual, filepath.Join(config.Home(), "Library/Preferences/kitty/kitty.conf")} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return usual
}

// PluginDir holds the plugin's files.
func PluginDir() string { return filepath.Join(filepath.Dir(Conf()), "ahem") }

// PluginFiles returns the text of each of the plugin's files by its name, for ahem at that path.
func PluginFiles(binary string) map[string]string {
	return map[string]string{
		"ahem.conf":  settings,
		"watcher.py": watcher,
		// Go's escapes mean the same in Python.
		"ask.py": strings.Replace(kitten, `AHEM = "ahem"`, "AHEM = "+strconv.Quote(binary), 1),
	}
}

// HandBack is what the program in the kitten's window prints to have a command typed in the window beneath.
func HandBack(command string) string {
	return fmt.Sprintf("\x1b]1337;SetUserVar=ahem-command=%s\a", base64.StdEncoding.EncodeToString([]byte(command)))
}
