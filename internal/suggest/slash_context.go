package suggest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"ahem/internal/check"
	"ahem/internal/redact"
)

func slashContext(ctx context.Context, request Request, kind, rest string, budget int) (text string, err error) {
	switch {
	case kind == "manual" && rest == "":
		return "", errors.New("there is no command to explain; put one after the slash command")
	case kind == "manual":
		text = manualLines(ctx, request.Machine, rest)
	case kind == "staged":
		text, err = stagedChanges(ctx, request.Machine)
	case kind == "last" && len(request.Recent) > 0:
		text = commandText(request.Recent[len(request.Recent)-1], budget)
	}
	return excerpt(strings.TrimSpace(redact.String(text)+"\n"+request.Input), budget), err
}

func manualLines(ctx context.Context, machine check.Machine, command string) string {
	var lines []string
	for _, part := range check.Explain(ctx, machine, command) {
		if part.Meaning != "" {
			lines = append(lines, fmt.Sprintf("- `%s` %s", part.Text, part.Meaning))
		}
	}
	return strings.Join(lines, "\n")
}

// stagedChanges lists the staged files, and then the changed lines of those that do not usually hold secrets. git is
// told to run no program that the repository names.
func stagedChanges(ctx context.Context, machine check.Machine) (string, error) {
	diff := func(flag string) string {
		git, _ := machine.LookPath("git")
		command := exec.CommandContext(ctx, git, "-c", "core.fsmonitor=false", "-c", "core.quotepath=false", "diff", "--cached",
			"--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--submodule=short", flag)
		command.Dir = machine.Dir
		pipe, err := command.StdoutPipe()
		if err != nil || command.Start() != nil {
			return ""
		}
		out, _ := io.ReadAll(io.LimitReader(pipe, 256<<10))
		_ = command.Process.Kill()
		_ = command.Wait()
		return string(out[:strings.LastIndexByte(string(out), '\n')+1])
	}
	text := strings.ReplaceAll(diff("--name-status"), "\t", " ")
	if text == "" {
		return "", errors.New("nothing is staged here; stage the changes with `git add`")
	}
	for file := range strings.SplitSeq("\n"+diff("--unified=0"), "\ndiff --git ") {
		header, hunks, _ := strings.Cut(file, "\n@@")
		if first, _, _ := strings.Cut(header, "\n"); hunks == "" || check.HoldsSecrets(strings.Trim(first[strings.LastIndexByte(first, ' ')+1:], `"`)) {
			continue
		}
		for line := range strings.Lines(hunks + "\n") {
			if line[0] == '+' || line[0] == '-' {
				text += line
			}
		}
	}
	return text, nil
}
