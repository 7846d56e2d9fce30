package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"ahem/internal/config"
	"ahem/internal/termtext"
	"ahem/internal/tmux"
)

func (a *app) tmuxListVerb() *cobra.Command {
	verb := &cobra.Command{Use: "list", Short: "List the panes, and what runs in each", Args: cobra.NoArgs}
	a.jsonFlag(verb)
	verb.RunE = func(verb *cobra.Command, _ []string) error {
		panes, err := ownPanes().List(verb.Context())
		if err != nil {
			return err
		} else if a.json {
			return a.printJSON(panes)
		}
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		for _, pane := range panes {
			state := "idle"
			if pane.Running {
				state = "running " + pane.Program
			}
			fmt.Fprintln(table, termtext.Printable(pane.Name+"\t"+state+"\t"+pane.Dir))
		}
		return table.Flush()
	}
	return verb
}

func (a *app) tmuxKillVerb() *cobra.Command {
	return &cobra.Command{
		Use: "kill NAME...", Short: "End a session, or with NAME.PANE one pane", Args: cobra.MinimumNArgs(1),
		RunE: func(verb *cobra.Command, names []string) (failures error) {
			for _, name := range names {
				failures = errors.Join(failures, ownPanes().Kill(verb.Context(), name))
			}
			return failures
		},
	}
}

func (a *app) tmuxAttachVerb() *cobra.Command {
	return &cobra.Command{
		Use: "attach NAME", Short: "Watch a session or type in it; Ctrl-B d leaves", Args: cobra.ExactArgs(1),
		RunE: func(verb *cobra.Command, args []string) error {
			if _, err := ownPanes().Find(verb.Context(), args[0]); err != nil {
				return err
			}
			session, _, _ := strings.Cut(args[0], ".")
			attach := ownPanes().Command(context.WithoutCancel(verb.Context()), []string{"attach-session", "-t", "=" + session})
			attach.Stdin, attach.Stdout, attach.Stderr, attach.Env = a.stdin, a.stdout, a.stderr, append(os.Environ(), "TMUX=")
			return attach.Run()
		},
	}
}

func (a *app) tmuxKeepVerb() *cobra.Command {
	return &cobra.Command{
		Use: "keep SOCKET FOLDER TTY", Hidden: true, Short: "Serve a pane from its pipe",
		Args: cobra.ExactArgs(3), Annotations: map[string]string{ownSignals: ""},
		RunE: func(_ *cobra.Command, args []string) error {
			closeInherited()
			// Typing to a pane that has just closed must not skip the cleaning up.
			signal.Ignore(syscall.SIGPIPE)
			return tmux.Keep(a.stdin, a.stdout, args[0], args[1], args[2])
		},
	}
}

// seconds is a flag for a length of time, in which a bare number counts seconds, as it does for timeout(1).
type seconds time.Duration

func (s *seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	return (*config.Duration)(s).UnmarshalText([]byte(text))
}

func (s *seconds) String() string {
	if *s == 0 {
		return ""
	}
	return time.Duration(*s).String()
}

func (*seconds) Type() string { return "time" }
