package daemon

import (
	"os"
	"path/filepath"
	"strings"
)

func onBattery() bool { return discharging("/sys/class/power_supply") }

// discharging leaves out the batteries of mice and headsets, whose scope is Device.
func discharging(supplies string) bool {
	read := func(supply, name string) string {
		text, _ := os.ReadFile(filepath.Join(supplies, supply, name))
		return strings.TrimSpace(string(text))
	}
	entries, _ := os.ReadDir(supplies)
	for _, entry := range entries {
		if read(entry.Name(), "status") == "Discharging" && read(entry.Name(), "scope") != "Device" {
			return true
		}
	}
	return false
}
