package client

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ahem/internal/agent"
	"ahem/internal/check"
	"ahem/internal/redact"
	"ahem/internal/sandbox"
	"ahem/internal/wire"
)

// tools leaves out tmux with no terminal, where every use would be refused.
func (b *toolbox) tools() []agent.Tool {
	tools := slices.Concat(
		[]agent.Tool{agent.Simple("python", "code", "run Python. Variables are kept. print() what you need to see, and plt.show() saves a chart", b.runPython)},
		agent.Commands{Gate: b.gate, Workspace: b.workspace}.Tools(),
		[]agent.Tool{
			agent.Simple("search_history", "words", "find the user's past commands and errors by words", searchHistory),
			agent.Simple("advise", "question", "ask other models a question", b.advise),
		})
	if b.gate.Ask != nil {
		tools = append(tools, b.tmuxTools()...)
	}
	return tools
}

func (b *toolbox) runPython(ctx context.Context, code string) (result agent.Result, err error) {
	if !regexp.MustCompile(`(?m)^\s*[^#\s]`).MatchString(code) {
		return result, errors.New("that is only comments; write code that prints the answer")
	}
	permitted := code
	if missing := sandbox.Available(); missing != nil {
		permitted, err = b.gate.Permit(ctx, agent.Proposal{Text: code, Place: "with no sandbox", Risk: check.Unknown, Reason: missing.Error()})
		if err != nil {
			return result, err
		}
		b.kernel.code.Unfenced = true
	}
	result, err = pythonForModel(ctx, b.kernel, permitted, nil)
	// The kernel's caption for a blank chart, which is nearly always a slip.
	result.Failed = result.Failed || strings.Contains(result.Text, "\nevery bar is zero or missing")
	result.Text = agent.Edited(code, permitted) + result.Text
	return result, err
}

// pythonForModel runs code, and puts all that came of it in a few lines. onPrinted may be nil.
func pythonForModel(ctx context.Context, k *kernel, code string, onPrinted func(string)) (agent.Result, error) {
	var seen transcript
	ran, err := k.run(ctx, code, func(printed wire.Printed) {
		if seen.add(printed); onPrinted != nil {
			onPrinted(printed.Stdout + printed.Stderr)
		}
	})
	lines := []string{seen.text.Plain()}
	if saved := slices.DeleteFunc(slices.Clone(ran.Files), func(file string) bool { return slices.Contains(seen.pictures, file) }); len(saved) > 0 {
		for i, file := range saved {
			saved[i] = filepath.Base(file)
		}
		lines = append(lines, fmt.Sprintf("[saved %.300s]", strings.Join(saved, ", ")))
	}
	if ran.Failure != nil {
		lines = append(lines, briefTraceback(*ran.Failure))
	}
	// A model that has printed nothing would otherwise guess, and one that has failed needs to see why.
	if ran.Assigned != "" && (ran.Failure != nil || len(lines) == 1 && lines[0] == "") {
		lines = append(lines, "Variables:\n"+ran.Assigned)
	}
	if wantsToWrite(ran) {
		lines = append(lines, `This folder is read-only. Save files as OUT + "/name"; the variable OUT is already set.`)
	}
	return agent.Result{Text: strings.TrimSpace(strings.Join(lines, "\n")), Failed: ran.Failure != nil, Files: ran.Files, Pictures: seen.picturesOf(ran)}, err
}

func searchHistory(ctx context.Context, words string) (agent.Result, error) {
	commands, _, err := search(ctx, wire.Query{Words: strings.Fields(words), Limit: 8})
	var text strings.Builder
	for _, command := range commands {
		fmt.Fprintf(&text, "%s, status %d: %s\n%.300s\n", command.StartedAt.Local().Format("2006-01-02 15:04"), command.Exit, command.Text, command.Output)
	}
	if err == nil && len(commands) == 0 {
		err = errors.New("no command holds all of those words")
	}
	return agent.Result{Text: text.String()}, err
}

func (b *toolbox) advise(ctx context.Context, question string) (agent.Result, error) {
	request := b.shell
	request.Question = redact.String(question)
	result, err := advise(ctx, b.settings, nil, request, nil)
	var text strings.Builder
	for _, one := range result.Answers {
		fmt.Fprintln(&text, one.Model+":", one.Conclusion, one.Command, one.Error)
	}
	return agent.Result{Text: text.String()}, err
}
