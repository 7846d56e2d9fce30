package check

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"

	"ahem/internal/check/table"
)

//go:embed packages.txt
var packagesText string

var packages = sync.OnceValue(func() table.Table { return table.Index(packagesText) })

// PackageManager names the system's package manager, or is "".
func (m Machine) PackageManager() string {
	for _, entry := range packages().Section("*managers") {
		if _, found := m.LookPath(entry.Key); found {
			return entry.Key
		}
	}
	return ""
}

// InstallPackage returns the command that installs a system package, or "" with no package manager.
func (m Machine) InstallPackage(name string) string {
	install := packages().Section("*managers").Get(m.PackageManager())
	if install == "" {
		return ""
	}
	if _, found := m.LookPath("sudo"); !found {
		install = strings.TrimPrefix(install, "sudo ")
	}
	return install + " " + Quote(m.Shell, name)
}

// Install returns the command that installs a well-known program, or "".
func (m Machine) Install(program string) string {
	if name := m.Package(program); name != "" {
		return m.InstallPackage(name)
	}
	return ""
}

// Package names the system package that provides a well-known program, or is "".
func (m Machine) Package(program string) string {
	names := packages().Section(program)
	name := cmp.Or(names.Get(m.PackageManager()), names.Get("package"), program)
	if packages()[program] == nil || name == "-" {
		return ""
	}
	return name
}

// Missing says that a program is missing and, if it can, how to get it.
func (m Machine) Missing(program string) string {
	if install := m.Install(program); install != "" {
		return program + " is not installed; " + install + " installs it"
	}
	return program + " is not installed, or is not on PATH"
}

// IsWellKnown reports whether a name is that of a common program, installed or not.
func IsWellKnown(program string) bool { return tools()[program] != nil || packages()[program] != nil }
