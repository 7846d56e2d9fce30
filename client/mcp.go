package client

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"ahem/client/mcp"
	"ahem/internal/agent"
	"ahem/internal/config"
	"ahem/internal/record"
	"ahem/internal/redact"
	"ahem/internal/sandbox"
	"ahem/internal/suggest"
	"ahem/internal/wire"
)

func (a *app) mcpVerb() *cobra.Command {
	verb := &cobra.Command{
		Use: "mcp", GroupID: groupTools, Short: "Serve the record, the checker, tmux and Python to a coding agent", Args: cobra.NoArgs,
		Long: "Serve the Model Context Protocol on standard input and output. The agent starts this itself.", Example: "  claude mcp add ahem -- ahem mcp",
	}
	allowWrite := verb.Flags().Bool("allow-write", false, "let Python change files in the working folder")
	verb.RunE = func(verb *cobra.Command, _ []string) error {
		settings, err := config.Load()
		if err != nil {
			return err
		}
		kernels := &agentKernels{settings: settings, writable: *allowWrite}
		defer kernels.stop(verb.Context())
		return mcp.Serve(verb.Context(), mcp.Backend{
			Search: func(ctx context.Context, query wire.Query) ([]record.Command, error) {
				commands, _, err := search(ctx, query)
				return commands, err
			},
			Advise: func(ctx context.Context, question string, models []string) (any, error) {
				return advise(ctx, settings, models, suggest.Request{Machine: thisMachine(), Question: redact.String(question)}, nil)
			},
			Python: kernels.run, Picture: a.pictureForModel, Writable: *allowWrite,
			Machine: thisMachine(), Gate: agent.Gate{Settings: settings.Do}, Panes: ownPanes(),
		})
	}
	return verb
}

// agentKernels are one server's own, so that a permission given to the user's kernel never reaches an agent.
type agentKernels struct {
	settings config.Config
	writable bool
	used     sync.Map
}

func (ks *agentKernels) run(ctx context.Context, name, code string, restart bool, limit time.Duration, onPrinted func(string)) (agent.Result, error) {
	workspace, err := newWorkspace(ks.settings, ks.writable)
	if err = cmp.Or(err, sandbox.Available()); err != nil {
		return agent.Result{}, err
	}
	k := newKernel(ks.settings, fmt.Sprintf("\x00mcp %d %s", os.Getpid(), name), workspace)
	k.code.Limit = cmp.Or(limit, k.code.Limit)
	if ks.used.Store(name, k); restart {
		if err := k.stop(ctx); err != nil {
			return agent.Result{}, err
		}
	}
	return pythonForModel(ctx, k, code, onPrinted)
}

func (ks *agentKernels) stop(ctx context.Context) {
	for _, k := range ks.used.Range {
		_ = k.(*kernel).stop(ctx)
	}
}
