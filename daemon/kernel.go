package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"syscall"
	"time"

	"ahem/internal/jupyter"
	"ahem/internal/wire"
)

const maxKernels = 16

// encoderKey finds, in a request's context, the way to its client.
type encoderKey struct{}

// kernel is a name's place for a Python kernel. It is used without the daemon's mutex.
type kernel struct {
	life context.Context
	stop context.CancelFunc
	// gone is closed once the place is empty for good.
	gone chan struct{}
	idle *time.Timer
	// turn is held to use running.
	turn    chan struct{}
	running *jupyter.Kernel
}

func (d *daemon) kernelNamed(name string) (*kernel, error) {
	if k := d.kernels[name]; k != nil && k.life.Err() == nil {
		return k, nil
	} else if len(d.kernels) >= maxKernels {
		return nil, fmt.Errorf("%d Python kernels are running; end one with `ahem py --stop`, or all with `ahem daemon stop`", maxKernels)
	}
	k := &kernel{turn: make(chan struct{}, 1), gone: make(chan struct{})}
	k.life, k.stop = context.WithCancel(d.life)
	k.idle = time.AfterFunc(time.Duration(d.settings.Do.KernelIdle), k.stop)
	d.kernels[name] = k
	d.work.Go(func() {
		<-k.life.Done()
		k.turn <- struct{}{}
		k.idle.Stop()
		k.clear()
		d.locked(func() {
			if d.kernels[name] == k {
				delete(d.kernels, name)
			}
		})
		close(k.gone)
	})
	return k, nil
}

// clear also removes an output folder that was never used.
func (k *kernel) clear() {
	if k.running != nil {
		k.running.Stop()
		_ = syscall.Rmdir(k.running.Workspace.Output)
		k.running = nil
	}
}

func (d *daemon) stopKernel(_ context.Context, _ *shell, name string) (wire.Nothing, error) {
	if k := d.kernels[name]; k != nil {
		k.stop()
		d.unlocked(func() { <-k.gone })
	}
	return wire.Nothing{}, nil
}

func (d *daemon) runInKernel(ctx context.Context, _ *shell, code wire.Code) (ran wire.Ran, err error) {
	k, err := d.kernelNamed(code.Kernel)
	if err != nil {
		return ran, err
	}
	idleLimit := time.Duration(d.settings.Do.KernelIdle)
	d.unlocked(func() {
		select {
		case k.turn <- struct{}{}:
			k.idle.Stop()
			if ran, err = k.prepare(ctx, code); err == nil && !ran.NoPython {
				err = k.run(ctx, code, &ran)
			}
			if k.idle.Reset(idleLimit); k.running == nil {
				k.stop()
			}
			<-k.turn
		case <-k.gone:
			err = errors.New("the Python kernel was stopped; the next call starts a new one")
		case <-ctx.Done():
			err = ctx.Err()
		}
	})
	return ran, err
}

// prepare leaves a live kernel whose fence suits the request, and the working folder as it is now.
func (k *kernel) prepare(ctx context.Context, code wire.Code) (ran wire.Ran, err error) {
	if k.running != nil && (k.running.Dead() || k.running.Unfenced && !code.Unfenced) {
		k.clear()
	}
	if k.running == nil {
		python, found := jupyter.Find(ctx, code.Pythons)
		if !found {
			return wire.Ran{NoPython: true}, nil
		}
		k.running, err = jupyter.Start(ctx, k.life, jupyter.Spec{Python: python, Workspace: jupyter.Workspace(code.Workspace), Unfenced: code.Unfenced})
		return wire.Ran{Started: true}, err
	}
	spec := k.running.Spec
	spec.Workspace.Writable = spec.Workspace.Writable || code.Workspace.Writable && code.Workspace.Dir == spec.Workspace.Dir
	if spec.Workspace != k.running.Workspace || k.running.Outdated() {
		k.running, ran.Lost, err = k.running.Refence(ctx, k.life, spec)
	}
	return ran, err
}

func (k *kernel) run(ctx context.Context, code wire.Code, ran *wire.Ran) error {
	client := ctx.Value(encoderKey{}).(*json.Encoder)
	ctx, cancel := context.WithTimeoutCause(ctx, code.Limit, fmt.Errorf("the time limit of %s has passed", code.Limit))
	defer cancel()
	made := k.running.Workspace.Watch()
	ending, err := k.running.Run(ctx, code.Text, func(printed jupyter.Printed) {
		_ = client.Encode(wire.Response{Printed: (*wire.Printed)(&printed)})
	})
	ran.Failure, ran.Assigned = (*wire.Failure)(ending.Failure), ending.Assigned
	ran.Files, ran.Workspace = made(), wire.Workspace(k.running.Workspace)
	return err
}
