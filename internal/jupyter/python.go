package jupyter

import (
	"context"
	"embed"
	"encoding/json"
	"os/exec"
	"slices"
)

var (
	//go:embed probe.py
	probeScript string
	//go:embed kernel/*.py
	kernelScripts embed.FS
)

// Python is an interpreter that has ipykernel.
type Python struct {
	Executable string `json:"executable"`
	// Paths holds what it reads in order to run.
	Paths []string `json:"paths"`
	// Libraries holds the well-known ones that it can import.
	Libraries []string `json:"libraries"`
}

// Find returns the first of the programs that has ipykernel.
func Find(ctx context.Context, programs []string) (Python, bool) {
	for _, program := range programs {
		probe := exec.CommandContext(ctx, program, "-E", "-c", probeScript)
		// A module in the working folder must not be imported outside the sandbox.
		probe.Dir = "/"
		var python Python
		if out, err := probe.Output(); err == nil && json.Unmarshal(out, &python) == nil && slices.Contains(python.Libraries, "ipykernel") {
			python.Libraries = slices.DeleteFunc(python.Libraries, func(name string) bool { return name == "ipykernel" })
			return python, true
		}
	}
	return Python{}, false
}
