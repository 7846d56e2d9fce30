package suggest

import (
	"ahem/internal/check"
	"ahem/internal/config"
	"ahem/internal/model"
	"ahem/internal/record"
	"ahem/internal/suggest/prompt"
)

// MachineOf describes the place where a command failed, for a process that does not stand there.
func MachineOf(failure record.Command, env record.Env) check.Machine {
	return check.Machine{Shell: failure.Shell, Dir: failure.Dir, Home: config.Home(), Path: env.Path, VirtualEnv: env.VirtualEnv}
}

// WarmUp is the request that puts the fixed part of the prompt for failures into the model's cache.
func WarmUp() model.Request { return prompt.Warm() }
