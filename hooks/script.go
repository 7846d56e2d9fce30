// Package hooks holds what runs in and around a live shell: the hook scripts, the relay and the tmux tap.
package hooks

import (
	"embed"
	"strings"
)

//go:embed ahem.zsh ahem.bash ahem.fish
var scripts embed.FS

// Script returns a shell's hooks.
func Script(shell string) string {
	source, _ := scripts.ReadFile("ahem." + shell)
	return Bare(string(source))
}

// Bare drops comments and indentation, which a shell would otherwise read at every start.
func Bare(source string) string {
	var script strings.Builder
	for line := range strings.Lines(source) {
		if line = strings.TrimLeft(line, " "); line != "\n" && !strings.HasPrefix(line, "#") {
			script.WriteString(line)
		}
	}
	return script.String()
}
