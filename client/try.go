package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"ahem/internal/config"
	"ahem/internal/record"
	"ahem/internal/wire"
	"ahem/shellinit"
)

func (a *app) tryVerb() *cobra.Command {
	return &cobra.Command{
		Use: "try [SHELL]", GroupID: groupInstall, Short: "Open a throwaway shell with ahem in it, touching no file of yours",
		Args: cobra.MaximumNArgs(1), ValidArgs: record.Shells, Annotations: map[string]string{ownSignals: ""},
		RunE: func(verb *cobra.Command, args []string) error {
			program := cmp.Or(append(args, os.Getenv("SHELL"), "bash")...)
			shell, err := shellinit.Lookup(program)
			if err != nil {
				return usagef("%v", err)
			} else if err := shell.CheckVersion(verb.Context(), program); err != nil {
				return err
			}
			home, err := os.MkdirTemp("", "ahem-try-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(home)
			return a.try(verb.Context(), shell, program, home)
		},
	}
}

func (a *app) try(ctx context.Context, shell shellinit.Shell, program, home string) error {
	settings, _ := os.ReadFile(config.Locate().File())
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "ZDOTDIR", "HISTFILE", record.SpoolVariable} {
		_ = os.Unsetenv(name)
	}
	// The shell gets a relay of its own, since a source outside it sends to the user's own daemon.
	err := errors.Join(os.Setenv("HOME", home), os.Setenv("XDG_RUNTIME_DIR", home), os.Setenv("AHEM_CAPTURE", "relay"), os.Unsetenv("AHEM_RELAY"),
		os.Setenv("PATH", filepath.Dir(ownPath())+":"+os.Getenv("PATH")))
	paths := config.Locate()
	rc := shell.RCLine(ownPath()) + "\n" + map[string]string{
		"bash": `PS1='try \W \$ '`, "zsh": `PS1='try %1~ %# '`,
		"fish": "set -g fish_greeting; function fish_prompt; echo -n \"try $(path basename $PWD) > \"; end",
	}[shell.Name] + "\n"
	// With this folder there, fish does not start indexing the manuals.
	if err := errors.Join(err, os.MkdirAll(filepath.Join(home, ".local/share/fish/generated_completions"), 0o700),
		os.MkdirAll(filepath.Join(home, ".cache/fish/generated_completions"), 0o700),
		config.WritePrivate(paths.File(), settings), config.WritePrivate(shell.RCFile(), []byte(rc))); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "This %s has a throwaway home; the working folder is your real one. Leave it with `exit`.\n%s\n", shell.Name, whatToTry)
	command := exec.Command(program, "-i")
	command.Stdin, command.Stdout, command.Stderr = a.stdin, a.stdout, a.stderr
	// The shell is told of these by the terminal, and the home must be cleared after it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGQUIT, syscall.SIGHUP)
	err = command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = nil
	}
	_, stopErr := wire.NewClient(paths).Shutdown(ctx)
	return errors.Join(err, stopErr)
}
