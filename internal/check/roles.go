package check

import (
	"slices"
	"strings"

	"ahem/internal/check/shell"
)

// Role is what a command does with a path.
type Role string

// The roles, as tools.txt writes them.
const (
	// In must exist.
	In Role = "in"
	// Folder must exist and be a folder.
	Folder Role = "dir"
	// Out is made or added to, so its folder must exist.
	Out Role = "out"
	// Replaced is an Out that loses what it held.
	Replaced Role = "over"
	// Made is made together with the folders above it.
	Made Role = "new"
)

// Paths returns the arguments that are known to name a path with one of these roles.
func (u Use) Paths(roles ...Role) []shell.Word {
	var paths []shell.Word
	for i, role := range u.operandRoles() {
		if slices.Contains(roles, role) {
			paths = append(paths, u.Operands[i])
		}
	}
	for _, flag := range u.Flags {
		if flag.Value != nil && slices.Contains(roles, u.flagRole(flag.Name)) {
			paths = append(paths, *flag.Value)
		}
	}
	return paths
}

func (u Use) flagRole(name string) Role {
	for _, entry := range u.Facts {
		role := Role("")
		switch entry.Key {
		case "reads":
			role = In
		case "enters":
			role = Folder
		case "writes":
			role = Replaced
		}
		if flags, ok := u.applies(entry.Value); role != "" && ok && slices.Contains(strings.Fields(flags), name) {
			return role
		}
	}
	return ""
}

// applies reads a value that may start with "CONDITIONS => ".
func (u Use) applies(value string) (string, bool) {
	if conditions, rest, found := strings.Cut(value, " => "); found {
		return rest, u.Meets(conditions)
	}
	return value, true
}

// operandRoles spreads a pattern such as "in... out" over the operands.
func (u Use) operandRoles() []Role {
	var pattern []string
	for _, value := range u.Facts.All("operands") {
		if roles, ok := u.applies(value); ok {
			pattern = strings.Fields(roles)
			break
		}
	}
	var roles []Role
	for i, role := range pattern {
		count := 1
		if repeated, many := strings.CutSuffix(role, "..."); many {
			role, count = repeated, max(1, len(u.Operands)-len(roles)-(len(pattern)-i-1))
		}
		roles = append(roles, slices.Repeat([]Role{Role(role)}, count)...)
	}
	if u.Name == "find" {
		return slices.Repeat([]Role{In}, slices.IndexFunc(append(slices.Clone(u.Args), shell.Word{Text: "!"}), startsExpression))
	}
	return roles[:min(len(roles), len(u.Operands))]
}

func startsExpression(word shell.Word) bool {
	return word.IsFlag() || word.Text == "(" || word.Text == "!"
}
