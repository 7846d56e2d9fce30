package tmux

import (
	"context"
	"io"
	"time"
)

// Read is that of the named pane.
func (p Panes) Read(ctx context.Context, name string, wait time.Duration, out io.Writer) (Outcome, error) {
	pane, err := p.Find(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	return pane.Read(ctx, wait, out)
}

// Send is that of the named pane.
func (p Panes) Send(ctx context.Context, name, text string, wait time.Duration, out io.Writer) (Outcome, error) {
	pane, err := p.Find(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	return pane.Send(ctx, text, wait, out)
}

// Stop presses Ctrl-C in the named pane, and then reads it.
func (p Panes) Stop(ctx context.Context, name string, out io.Writer) (Outcome, error) {
	pane, err := p.Find(ctx, name)
	if err == nil {
		err = pane.Interrupt(ctx)
	}
	if err != nil {
		return Outcome{}, err
	}
	return pane.Read(ctx, 3*time.Second, out)
}

// Execute is Run in the named pane, which is made if need be.
func (p Panes) Execute(ctx context.Context, name, command string, wait time.Duration, out io.Writer) (Outcome, error) {
	pane, err := p.Open(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	return pane.Run(ctx, command, wait, out)
}

// StartREPL is that of the named pane, which is made if need be.
func (p Panes) StartREPL(ctx context.Context, name, program string, out io.Writer) (Outcome, error) {
	pane, err := p.Open(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	return pane.StartREPL(ctx, program, out)
}
