// Package shellinit puts ahem into a shell: it renders `ahem init`, edits rc files, and undoes that.
package shellinit

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ahem/internal/config"
)

// Shell holds what differs between the shells.
type Shell struct {
	Name  string
	floor []int
	quote func(string) string
	// key writes a key's bytes as the shell's bind command takes them.
	key    func(sequence string) string
	rcFile func() string
	// rcLine is a format that takes the quoted binary.
	rcLine string
	// set is a format that takes a name and a quoted value.
	set string
}

// Shells lists the supported shells.
func Shells() []Shell {
	return []Shell{{
		Name: "zsh", floor: []int{5, 8}, quote: quotePOSIX, key: readlineKey, set: "typeset -g %s=%s\n",
		rcFile: func() string { return filepath.Join(cmp.Or(os.Getenv("ZDOTDIR"), config.Home()), ".zshrc") },
		rcLine: `if [[ -o interactive && -x %[1]s ]]; then eval "${AHEM_zsh:-$(%[1]s init zsh --hand-over)}"; fi`,
	}, {
		Name: "bash", floor: []int{4, 4}, quote: quotePOSIX, key: readlineKey, set: "%s=%s\n",
		rcFile: func() string { return filepath.Join(config.Home(), ".bashrc") },
		rcLine: `if [[ $- == *i* && -x %[1]s ]]; then eval "${AHEM_bash:-$(%[1]s init bash --hand-over)}"; fi`,
	}, {
		Name: "fish", floor: []int{3, 6}, quote: quoteFish, key: strings.Clone, set: "set -g %s %s\n",
		rcFile: func() string { return filepath.Join(config.XDG("XDG_CONFIG_HOME", ".config"), "fish", "config.fish") },
		rcLine: `if status is-interactive; and test -x %[1]s; if set -q AHEM_fish; eval $AHEM_fish; else; %[1]s init fish --hand-over | source; end; end`,
	}}
}

// Lookup takes a shell's name or path, as SHELL or argv[0] has it.
func Lookup(name string) (Shell, error) {
	base := strings.ToLower(strings.TrimPrefix(filepath.Base(name), "-"))
	for _, shell := range Shells() {
		if base == shell.Name || strings.HasPrefix(base, shell.Name+"-") {
			return shell, nil
		}
	}
	return Shell{}, fmt.Errorf("ahem has no hooks for %q; name zsh, bash or fish", name)
}

// quotePOSIX never puts two single quotes in a row, which zsh's rc_quotes would read as one.
func quotePOSIX(text string) string {
	if text == "" {
		return `""`
	}
	parts := strings.Split(text, "'")
	for i, part := range parts {
		if part != "" {
			parts[i] = "'" + part + "'"
		}
	}
	return strings.Join(parts, `\'`)
}

func quoteFish(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
}

func readlineKey(sequence string) string {
	switch {
	case strings.HasPrefix(sequence, "\x1b"):
		return `\e` + sequence[1:]
	case sequence != "" && sequence[0] < ' ':
		return `\C-` + string(sequence[0]|0x60)
	}
	return sequence
}

// CheckVersion fails for a program that is older than the hooks need.
func (s Shell) CheckVersion(ctx context.Context, program string) error {
	out, err := exec.CommandContext(ctx, program, "--version").Output()
	found := regexp.MustCompile(`(\d+)\.(\d+)`).FindStringSubmatch(string(out))
	if err != nil || found == nil {
		return fmt.Errorf("%s does not run; install %s, or name another shell", program, s.Name)
	}
	major, _ := strconv.Atoi(found[1])
	minor, _ := strconv.Atoi(found[2])
	if slices.Compare([]int{major, minor}, s.floor) < 0 {
		return fmt.Errorf("%s is %s %s, and ahem needs %d.%d or later; install a newer one", program, s.Name, found[0], s.floor[0], s.floor[1])
	}
	return nil
}
