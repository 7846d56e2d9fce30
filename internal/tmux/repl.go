package tmux

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// quiet is how long a program that prints no marks must be silent to count as having answered.
const quiet = 700 * time.Millisecond

// ttyLine is under the longest line that a terminal gathers, on Linux and macOS.
const ttyLine = 1000

// dialectOf knows the REPLs that can be made to print marks.
func dialectOf(program string) string {
	for _, word := range strings.Fields(program) {
		switch strings.TrimRight(filepath.Base(strings.Trim(word, `'"`)), "0123456789.") {
		case "python", "ipython", "pypy":
			return "python"
		case "node", "nodejs":
			return "node"
		}
	}
	return ""
}

// loader is the line that makes a REPL run the code in the pane's folder.
func (p *Pane) loader(dialect string) string {
	if dialect == "node" {
		return fmt.Sprintf(`void require(%q)()`, p.files+"/send.cjs")
	}
	return fmt.Sprintf(`__import__("runpy").run_path(%q)["send"](globals())`, p.files+"/send.py")
}

// StartREPL runs a program that is to be sent code, and writes its greeting. It has failed unless it is running.
func (p *Pane) StartREPL(ctx context.Context, program string, out io.Writer) (Outcome, error) {
	return p.run(ctx, program, out, func(l *log) (Outcome, error) {
		l.Dialect = dialectOf(program)
		ended := func() bool { return !l.Job }
		// A REPL that is still starting may throw away what is typed.
		for begun, from := time.Now(), l.Offset; ; {
			outcome, err := p.watch(ctx, l, startLimit, settle, ended)
			if err != nil || !outcome.Running || l.Offset > from || time.Since(begun) > 5*time.Second {
				return outcome, err
			}
		}
	})
}

// Send gives text to the program that is running, and writes its answer. Python and Node run it as one piece of
// code, whose end is marked. Any other program, and code that is still running, is typed to, and has answered when
// it falls silent.
func (p *Pane) Send(ctx context.Context, text string, wait time.Duration, out io.Writer) (Outcome, error) {
	l, err := p.openLog(out)
	if err != nil {
		return Outcome{}, err
	}
	defer l.close()
	if l.skip(); !l.Job {
		return Outcome{}, fmt.Errorf("nothing is running in %s; start a program with `ahem tmux repl %[1]s`, or use `ahem tmux run`", p.Name)
	}
	defer l.save()
	if l.Dialect == "" || l.Code {
		return p.paste(ctx, l, text, wait)
	}
	if err := os.WriteFile(p.files+"/sent", []byte(text), 0o600); err != nil {
		return Outcome{}, err
	}
	l.Code = true
	if err := p.begin(ctx, l, p.loader(l.Dialect)); err != nil {
		return Outcome{}, err
	}
	return p.follow(ctx, l, wait, func() bool { return !l.Code })
}

func (p *Pane) paste(ctx context.Context, l *log, text string, wait time.Duration) (Outcome, error) {
	// An escape could end the bracketed paste early.
	text = strings.NewReplacer("\x1b", "", "\r\n", "\n").Replace(strings.TrimRight(text, "\r\n"))
	if err := p.typeIn(ctx, text); err != nil {
		return Outcome{}, err
	}
	l.flush()
	l.out = &echoFilter{out: l.out, typed: strings.Split(text, "\n")}
	inCode, begun := l.Code, time.Now()
	outcome, err := p.watch(ctx, l, wait, quiet, func() bool { return !l.Job || inCode && !l.Code })
	if outcome.Running && !inCode && time.Since(begun) < wait {
		return Outcome{}, err
	}
	return outcome, err
}

// typeIn enters text through a buffer, since tmux limits an argument's length.
func (p *Pane) typeIn(ctx context.Context, text string) error {
	commands, buffer := [][]string{p.keys("Enter")}, filepath.Base(p.files)
	if text != "" {
		paste := []string{"paste-buffer", "-d", "-b", buffer, "-t", p.id}
		// A line editor takes a bare tab for completion, but garbles the echo of a bracketed paste.
		if strings.Contains(text, "\t") {
			paste = append(paste, "-p")
		}
		commands = [][]string{{"load-buffer", "-b", buffer, p.files + "/sent"}, paste, p.keys("Enter")}
	}
	if len(text) > ttyLine && p.readsWholeLines(ctx) {
		text = breakLongLines(text)
	}
	if err := os.WriteFile(p.files+"/sent", []byte(text), 0o600); err != nil {
		return err
	}
	_, err := p.server.Run(ctx, commands...)
	return err
}

func (p *Pane) readsWholeLines(ctx context.Context) bool {
	tty, _ := p.server.Run(ctx, []string{"display-message", "-p", "-t", p.id, "#{pane_tty}"})
	modes, _ := exec.CommandContext(ctx, "sh", "-c", `stty -a <"$0"`, tty).Output()
	return slices.Contains(strings.Fields(string(modes)), "icanon")
}

// breakLongLines puts in Ctrl-D, at which a terminal hands over an unfinished line, whose end it would else drop.
func breakLongLines(text string) string {
	var broken strings.Builder
	for line := range strings.Lines(text) {
		for ; len(line) > ttyLine; line = line[ttyLine:] {
			broken.WriteString(line[:ttyLine] + "\x04")
		}
		broken.WriteString(line)
	}
	return broken.String()
}

// echoFilter drops, once and in order, each line that ends with a typed one.
type echoFilter struct {
	out   io.Writer
	typed []string
}

func (f *echoFilter) Write(text []byte) (int, error) {
	for line := range strings.Lines(string(text)) {
		if len(f.typed) > 0 && strings.HasSuffix(line, f.typed[0]+"\n") {
			f.typed = f.typed[1:]
		} else if _, err := io.WriteString(f.out, line); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}
