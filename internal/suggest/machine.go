package suggest

import (
	"ahem/internal/check"
	"ahem/internal/config"
	"ahem/internal/record"
)

// MachineOf describes the place where a command failed, for a process that does not stand there.
func MachineOf(failure record.Command, env record.Env) check.Machine {
	return check.Machine{Shell: failure.Shell, Dir: failure.Dir, Home: config.Home(), Path: env.Path, VirtualEnv: env.VirtualEnv}
}
