package sandbox

import (
	"fmt"
	"os"
	"syscall"
)

const (
	limitsMemory = false
	sandboxExec  = "/usr/bin/sandbox-exec"
)

func executable() (string, error) { return os.Executable() }

func version() (int, error) {
	if _, err := os.Stat(sandboxExec); err != nil {
		return 0, fmt.Errorf("the sandbox needs sandbox-exec: %w", err)
	}
	return 0, nil
}

func enter(o order) error {
	return syscall.Exec(sandboxExec, append(append([]string{sandboxExec}, seatbeltArguments(o.Policy)...), o.Argv...), os.Environ())
}
