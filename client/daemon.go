package client

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"ahem/daemon"
	"ahem/hooks"
	"ahem/internal/config"
	"ahem/internal/wire"
)

func (a *app) daemonVerb() *cobra.Command {
	verb := &cobra.Command{
		Use: "daemon", GroupID: groupInstall, Short: "Run, inspect or stop the daemon, which otherwise starts on demand", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("say `ahem daemon run`, `status` or `stop`") },
	}
	verb.AddCommand(daemonRunVerb(), a.daemonStatusVerb(), a.daemonStopVerb())
	return verb
}

func daemonRunVerb() *cobra.Command {
	var detached bool
	verb := &cobra.Command{
		Use: "run", Short: "Run the daemon in the foreground, for a service manager", Args: cobra.NoArgs,
		RunE: func(verb *cobra.Command, _ []string) error {
			if detached {
				closeInherited()
			}
			hooks.Slim()
			err := daemon.Run(verb.Context(), config.Locate())
			if detached && errors.Is(err, wire.ErrLocked) {
				return nil
			}
			return err
		},
	}
	verb.Flags().BoolVar(&detached, "detached", false, "started on demand")
	_ = verb.Flags().MarkHidden("detached")
	return verb
}

// closeInherited lets go of the starter's pipes and locks, on which someone may be waiting. Go's own descriptors
// are all marked close-on-exec.
func closeInherited() {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > 2 && err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}

func (a *app) daemonStatusVerb() *cobra.Command {
	verb := &cobra.Command{
		Use: "status", Short: "Say whether the daemon is running; the status is 1 if not", Args: cobra.NoArgs,
		RunE: func(verb *cobra.Command, _ []string) error {
			client := wire.NewClient(config.Locate())
			client.Passive = true
			state, err := wire.Status.Call(verb.Context(), client, wire.Nothing{})
			if errors.Is(err, wire.ErrSilent) {
				state.PID, state.Running = wire.Holder(client.Paths)
				state.Trouble = err.Error()
			}
			switch {
			case a.json:
				_ = a.printJSON(state)
			case !state.Running:
				fmt.Fprintln(a.stdout, "not running")
			default:
				fmt.Fprintf(a.stdout, "running as process %d, version %s\n", state.PID, state.Version)
				if state.Trouble != "" {
					a.notice(state.Trouble)
				}
			}
			if err != nil {
				return exitError{status: statusFailed}
			}
			return nil
		},
	}
	a.jsonFlag(verb)
	return verb
}

func (a *app) daemonStopVerb() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Stop the daemon, and wait until it has gone", Args: cobra.NoArgs,
		RunE: func(verb *cobra.Command, _ []string) error {
			_, err := wire.NewClient(config.Locate()).Shutdown(verb.Context())
			return err
		},
	}
}
