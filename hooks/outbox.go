package hooks

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"ahem/internal/config"
	"ahem/internal/record"
	"ahem/internal/termtext"
	"ahem/internal/wire"
)

const (
	// outboxBytes bounds what is held while the daemon is away. The oldest goes first.
	outboxBytes = 1 << 20
	// settle lets the shell draw its prompt before the output is worked on.
	settle = 15 * time.Millisecond
	// idleTime is how long after a command the process gives back its memory.
	idleTime = time.Second
	// retries bounds how often the daemon is tried without a new command.
	retries = 5
)

// output is a command's output, or word that the command after a failure has started.
type output struct {
	spool   record.Spool
	counter int64
	// capture is nil when the start of the output was not seen.
	capture *termtext.Capture
	size    termtext.Size
	failed  bool
	moved   bool
}

func (o *output) bytes() int {
	if o.capture == nil {
		return 256
	}
	return 256 + o.capture.Len()
}

// outbox sends outputs to the daemon in the background.
type outbox struct {
	client wire.Client
	wake   chan struct{}

	mutex   sync.Mutex
	waiting []*output
	held    int
	// sending is held for the whole of a send.
	sending sync.Mutex
}

func newOutbox(paths config.Paths) *outbox {
	box := &outbox{client: wire.NewClient(paths), wake: make(chan struct{}, 1)}
	go box.run()
	return box
}

func (b *outbox) add(outputs ...*output) {
	b.update(func() { b.waiting = append(b.waiting, outputs...) }, outputs)
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

func (b *outbox) update(change func(), added []*output) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change()
	for _, o := range added {
		b.held += o.bytes()
	}
	for b.held > outboxBytes {
		i := max(0, slices.IndexFunc(b.waiting[:len(b.waiting)-1], func(o *output) bool { return !o.failed }))
		b.held -= b.waiting[i].bytes()
		b.waiting = slices.Delete(b.waiting, i, i+1)
	}
}

func (b *outbox) run() {
	// A fault here must cost the output, and never the terminal.
	defer func() { _ = recover() }()
	idle := time.AfterFunc(idleTime, Slim)
	for range b.wake {
		idle.Reset(idleTime)
		time.Sleep(settle)
		for try, pause := 0, 100*time.Millisecond; !b.send() && try < retries; try, pause = try+1, pause*2 {
			time.Sleep(pause)
		}
	}
}

// send reports whether the daemon took all that was waiting.
func (b *outbox) send() bool {
	b.sending.Lock()
	defer b.sending.Unlock()
	var taken []*output
	b.update(func() { taken, b.waiting, b.held = b.waiting, nil, 0 }, nil)
	for len(taken) > 0 {
		count := slices.IndexFunc(taken, func(o *output) bool { return o.spool != taken[0].spool })
		if count < 0 {
			count = len(taken)
		}
		if b.deliver(taken[:count]) != nil {
			b.update(func() { b.waiting = append(taken, b.waiting...) }, taken)
			return false
		}
		taken = taken[count:]
	}
	return true
}

// isUninstalled goes by the spool. With that gone, a source must not call the daemon, which would bring it back.
func isUninstalled(spool record.Spool) bool {
	_, err := os.Lstat(string(spool))
	return err != nil
}

func (b *outbox) deliver(outputs []*output) error {
	client := b.client
	client.Spool = outputs[0].spool
	if isUninstalled(client.Spool) {
		return nil
	}
	var cleaned []wire.Output
	for _, o := range outputs {
		if o.capture != nil {
			cleaned = append(cleaned, wire.Output{Counter: o.counter, Text: o.capture.Text(o.size)})
		} else if !o.moved {
			cleaned = append(cleaned, wire.Output{Counter: o.counter, Missed: true})
		}
	}
	if len(cleaned) > 0 {
		if _, err := wire.SendOutput.Call(context.Background(), client, cleaned); err != nil {
			return err
		}
	}
	if client.Passive = true; outputs[len(outputs)-1].moved {
		_, _ = wire.Moved.Call(context.Background(), client, wire.Nothing{})
	}
	return nil
}

// flush gives a failure's output a moment to leave, as the terminal closes.
func (b *outbox) flush() {
	done := make(chan struct{})
	go func() {
		defer func() { _ = recover(); close(done) }()
		b.update(func() { b.waiting = slices.DeleteFunc(b.waiting, func(o *output) bool { return !o.failed }) }, nil)
		b.send()
	}()
	select {
	case <-done:
	case <-time.After(200 * time.Millisecond):
	}
}
