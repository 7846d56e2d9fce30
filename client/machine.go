package client

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ahem/internal/check"
	"ahem/internal/config"
	"ahem/internal/record"
)

// thisMachine describes where the user stands. The shell is the one whose hooks are loaded, or else the login shell.
func thisMachine() check.Machine {
	dir, _ := os.Getwd()
	shell := record.Spool(os.Getenv(record.SpoolVariable)).Shell()
	if shell == "" {
		shell = strings.TrimPrefix(filepath.Base(os.Getenv("SHELL")), "-")
	}
	if !slices.Contains(record.Shells, shell) {
		shell = "bash"
	}
	return check.Machine{Shell: shell, Dir: dir, Home: config.Home(), Path: os.Getenv("PATH"), VirtualEnv: os.Getenv("VIRTUAL_ENV")}
}
