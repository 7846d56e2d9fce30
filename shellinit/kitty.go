package shellinit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"ahem/internal/config"
	"ahem/kitty"
)

// HasKitty reports whether this user runs kitty, or could.
func HasKitty() bool {
	_, notOnPath := exec.LookPath("kitty")
	_, noConf := os.Stat(kitty.Conf())
	return notOnPath == nil || noConf == nil || os.Getenv("KITTY_PID") != ""
}

// KittyPluginIsCurrent reports whether installing the plugin would change nothing.
func KittyPluginIsCurrent(binary string) bool {
	for name, want := range kitty.PluginFiles(binary) {
		if text, _ := os.ReadFile(filepath.Join(kitty.PluginDir(), name)); string(text) != want {
			return false
		}
	}
	return kittyIncludes()
}

func kittyIncludes() bool {
	text, _ := os.ReadFile(kitty.Conf())
	return strings.Contains(string(text), kitty.Include)
}

// InstallKittyPlugin writes the plugin's files even when kitty.conf is read-only, for a user who adds the line by hand.
func InstallKittyPlugin(binary string) (err error) {
	if !kittyIncludes() {
		// kitty.conf takes no comment after a setting.
		if err = AddLine(kitty.Conf(), kitty.Include+"\n"); err != nil {
			err = fmt.Errorf("%w; put the line `%s` in it yourself", err, kitty.Include)
		}
	}
	if failed := os.MkdirAll(kitty.PluginDir(), 0o755); failed != nil {
		return failed
	}
	for name, text := range kitty.PluginFiles(binary) {
		err = errors.Join(err, config.Replace(filepath.Join(kitty.PluginDir(), name), []byte(text), 0o644))
	}
	return err
}

// RemoveKittyPlugin undoes InstallKittyPlugin, and reports whether there was anything to undo.
func RemoveKittyPlugin() (removed bool, err error) {
	for name := range kitty.PluginFiles("") {
		if failed := os.Remove(filepath.Join(kitty.PluginDir(), name)); !errors.Is(failed, fs.ErrNotExist) {
			removed, err = true, errors.Join(err, failed)
		}
	}
	_ = syscall.Rmdir(kitty.PluginDir())
	hadLine, failed := RemoveLine(kitty.Conf())
	return removed || hadLine, errors.Join(err, failed)
}
