package tmux

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"
)

const (
	// startLimit is how long a shell or a REPL may take to begin on what was typed.
	startLimit = time.Minute
	// settle is how long a pane must be silent before an unfinished line is taken for a question.
	settle = 300 * time.Millisecond
)

// Forever is a time to wait that sets no limit.
const Forever = time.Duration(1 << 62)

// Outcome says where things stood when a call stopped waiting.
type Outcome struct {
	Running bool `json:"running"`
	// Exit is the status of what has ended.
	Exit int `json:"exit"`
}

// Run has the shell run a command, and writes its output until it ends or the wait is over, which leaves it running.
// When ctx ends, the command is interrupted.
func (p *Pane) Run(ctx context.Context, command string, wait time.Duration, out io.Writer) (Outcome, error) {
	return p.run(ctx, command, out, func(l *log) (Outcome, error) {
		return p.follow(ctx, l, wait, func() bool { return !l.Job })
	})
}

func (p *Pane) run(ctx context.Context, command string, out io.Writer, then func(*log) (Outcome, error)) (Outcome, error) {
	busy := fmt.Errorf("%s is busy; wait with `ahem tmux read %[1]s --wait`, stop it with `ahem tmux send %[1]s --interrupt`, or use another name", p.Name)
	unlock, err := lock(p.files+"/lock", syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return Outcome{}, busy
	} else if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	l, err := p.openLog(out)
	if err != nil {
		return Outcome{}, err
	}
	defer l.close()
	if l.skip(); l.Job {
		return Outcome{}, busy
	}
	defer l.save()
	l.cursor, l.pending = cursor{}, nil
	if err := errors.Join(os.Truncate(l.file.Name(), 0), os.WriteFile(p.files+"/job", []byte(command+"\n"), 0o600)); err != nil {
		return Outcome{}, err
	}
	// With the &&, a last status of failure does not end a shell that has `set -e`.
	if err := p.begin(ctx, l, `__ahem_start && :; builtin . "$__ahem_job"; __ahem_end`); err != nil {
		return Outcome{}, err
	}
	return then(l)
}

// begin types a line in place of whatever has been typed so far, and waits for the start mark that it prints.
func (p *Pane) begin(ctx context.Context, l *log, line string) error {
	l.awaiting = true
	if _, err := p.server.Run(ctx, p.keys("C-e", "C-u"), p.keys("-l", "--", line), p.keys("Enter")); err != nil {
		return err
	}
	inREPL := l.Job
	if _, err := p.follow(ctx, l, startLimit, func() bool { return !l.awaiting || inREPL && !l.Job }); err != nil {
		return err
	} else if l.awaiting {
		return fmt.Errorf("%s did not take what was typed; look at it with `ahem tmux attach %[1]s`", p.Name)
	}
	l.save()
	return nil
}

func (p *Pane) keys(keys ...string) []string {
	return append([]string{"send-keys", "-t", p.id}, keys...)
}

// Interrupt presses Ctrl-C.
func (p *Pane) Interrupt(ctx context.Context) error {
	_, err := p.server.Run(ctx, p.keys("C-c"))
	return err
}

// follow is watch for something that this call began, and so has to stop if it is cancelled.
func (p *Pane) follow(ctx context.Context, l *log, wait time.Duration, done func() bool) (Outcome, error) {
	if wait == 0 {
		return Outcome{Running: true}, nil
	}
	outcome, err := p.watch(ctx, l, wait, Forever, done)
	if ctx.Err() != nil {
		_ = p.Interrupt(context.WithoutCancel(ctx))
	}
	return outcome, err
}

// watch reads the log until done holds, the wait is over, or the pane has been silent for long enough.
func (p *Pane) watch(ctx context.Context, l *log, wait, silence time.Duration, done func() bool) (Outcome, error) {
	begun, heard := time.Now(), time.Now()
	for ctx.Err() == nil {
		more := l.fill()
		if l.advance(func() bool { return done() || l.Closed }) {
			if !done() {
				return Outcome{}, fmt.Errorf("the shell in %s has ended", p.Name)
			}
			return Outcome{Exit: l.Status}, nil
		}
		if more {
			heard = time.Now()
		}
		// A backlog is passed on even with no time to wait, but not an endless flood.
		if over := time.Since(begun) - wait; over >= 0 && (!more || over > time.Second) || time.Since(heard) > silence {
			l.flush()
			return Outcome{Running: true}, nil
		}
		if !more {
			if time.Since(heard) > settle && !bytes.Contains(l.pending, []byte("\r")) {
				l.flush()
			}
			time.Sleep(min(200*time.Microsecond+time.Since(heard)/10, 50*time.Millisecond))
		}
	}
	return Outcome{Running: true}, ctx.Err()
}

// Read writes what is new, and waits up to that long for what is running to end.
func (p *Pane) Read(ctx context.Context, wait time.Duration, out io.Writer) (Outcome, error) {
	l, err := p.openLog(out)
	if err != nil {
		return Outcome{}, err
	}
	defer l.close()
	defer l.save()
	// A REPL that is back at its prompt has nothing to wait for.
	ended := func() bool { return !l.Job || l.Dialect != "" && !l.Code }
	if _, err = p.watch(ctx, l, 0, Forever, func() bool { return l.Closed }); err == nil && !ended() {
		return p.watch(ctx, l, wait, Forever, ended)
	}
	return Outcome{Exit: l.Status}, err
}
