// Package sandbox runs a program that can read and write only the paths it is given, and can reach no network and
// no other process. It starts this same binary as a helper, which fences itself in and then becomes the program.
package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const helperArgument = "--sandbox-helper"

// HelperFailed is the exit status when the fence could not be built or the program could not be started.
const HelperFailed = 126

// Policy is all that a sandboxed program may do. Its paths are absolute, and one that does not exist is left out.
type Policy struct {
	// Read holds the files and folders that may be read and run. SystemPaths is the usual start.
	Read []string
	// Write holds the folders in which anything may be read, made, changed or removed.
	Write  []string
	Limits Limits
}

// Limits bounds each process. A zero field sets no limit.
type Limits struct {
	CPU time.Duration
	// Memory bounds the data segment, in bytes. macOS ignores it.
	Memory uint64
	// FileSize bounds each file that is written, in bytes.
	FileSize uint64
}

// order is what the helper is told.
type order struct {
	Policy Policy
	// ABI is the version of Landlock to use.
	ABI  int
	Argv []string
}

// Command returns a command that runs the program at path under the policy, or an error if this system has no
// sandbox. The command starts with an empty environment and in a session of its own, without the caller's terminal.
// Its process group is killed when ctx ends. ExtraFiles are not passed on.
func Command(ctx context.Context, policy Policy, path string, args ...string) (*exec.Cmd, error) {
	abi, err := version()
	if err != nil {
		return nil, err
	}
	return command(ctx, order{policy, abi, append([]string{path}, args...)})
}

// Available returns nil if Command can work here, and otherwise says why not.
func Available() error {
	_, err := version()
	return err
}

func command(ctx context.Context, o order) (*exec.Cmd, error) {
	for _, path := range append(append([]string{o.Argv[0]}, o.Policy.Read...), o.Policy.Write...) {
		if !filepath.IsAbs(path) {
			return nil, fmt.Errorf("the sandbox needs absolute paths, and was given %q", path)
		}
	}
	self, err := executable()
	if err != nil {
		return nil, err
	}
	fence, err := json.Marshal(order{Policy: o.Policy, ABI: o.ABI})
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self, append([]string{helperArgument, string(fence)}, o.Argv...)...)
	cmd.Env = []string{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd, nil
}

// RunHelperIfAsked never returns in a process that Command started, and does nothing in any other. A program that
// uses Command, a test binary included, calls it before anything else.
func RunHelperIfAsked() {
	if len(os.Args) < 4 || os.Args[1] != helperArgument {
		return
	}
	var o order
	err := json.Unmarshal([]byte(os.Args[2]), &o)
	if o.Argv = os.Args[3:]; err == nil {
		err = o.Policy.Limits.apply()
	}
	if err == nil {
		err = enter(o)
	}
	fmt.Fprintf(os.Stderr, "ahem: cannot run %s in the sandbox: %v\n", o.Argv[0], err)
	os.Exit(HelperFailed)
}

func (l Limits) apply() error {
	limits := map[int]uint64{
		syscall.RLIMIT_CPU:   uint64((l.CPU + time.Second - 1) / time.Second),
		syscall.RLIMIT_FSIZE: l.FileSize,
	}
	if limitsMemory {
		limits[syscall.RLIMIT_DATA] = l.Memory
	}
	for resource, limit := range limits {
		var current syscall.Rlimit
		if err := syscall.Getrlimit(resource, &current); err != nil {
			return err
		}
		if limit == 0 || limit >= current.Max {
			continue
		}
		if err := syscall.Setrlimit(resource, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			return err
		}
	}
	return syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
}
