package hooks

import (
	"ahem/internal/config"
	"ahem/internal/record"
	"ahem/internal/termtext"
)

// source cuts a terminal's stream into the outputs of commands, and sends them to the daemon.
type source struct {
	scanner record.Scanner
	paths   config.Paths
	size    func() termtext.Size
	outbox  *outbox
	// onEnd, if set, is called after each command.
	onEnd func()

	// spools holds the shells met so far, by nonce.
	spools map[string]record.Spool
	// started holds each shell's latest counter, so that marks which are played again count for nothing.
	started map[record.Spool]int64
	// running is the innermost command that has started and not ended.
	running *output
	// failedLast is the shell whose last command failed, if the last one did.
	failedLast record.Spool
}

func newSource(paths config.Paths, size func() termtext.Size) *source {
	s := &source{paths: paths, size: size, outbox: newOutbox(paths), spools: map[string]record.Spool{}, started: map[record.Spool]int64{}}
	s.scanner = record.Scanner{OnText: s.text, OnMark: s.mark}
	return s
}

// Write costs a copy of the data, and never waits for the daemon.
func (s *source) Write(data []byte) (int, error) { return s.scanner.Write(data) }

func (s *source) text(data []byte) {
	if s.running != nil {
		_, _ = s.running.capture.Write(data)
	}
}

func (s *source) mark(mark record.Mark) {
	spool, genuine := s.spools[mark.Nonce]
	if !genuine {
		if spool, genuine = record.Find(record.Folders(s.paths), mark.Nonce); !genuine {
			return
		}
		s.spools[mark.Nonce] = spool
	}
	if mark.Kind == record.Start {
		s.start(spool, mark.Counter)
	} else if mark.Counter >= s.started[spool] {
		s.end(spool, mark)
	}
}

// start gives up on a command that is still running. It has opened another shell, whose commands may be hidden.
func (s *source) start(spool record.Spool, counter int64) {
	if counter <= s.started[spool] {
		return
	}
	s.started[spool] = counter
	s.running = &output{spool: spool, counter: counter, capture: new(termtext.Capture)}
	if s.failedLast != "" {
		s.outbox.add(&output{spool: s.failedLast, moved: true})
		s.failedLast = ""
	}
}

func (s *source) end(spool record.Spool, mark record.Mark) {
	ended := s.running
	if ended == nil || ended.spool != spool || ended.counter != mark.Counter {
		ended = &output{spool: spool, counter: mark.Counter}
	}
	s.running = nil
	if ended.failed = mark.Kind == record.Failed; ended.failed {
		s.failedLast = spool
	}
	if mark.Kind != record.Drop {
		ended.size = s.size()
		s.outbox.add(ended)
	}
	if s.onEnd != nil {
		s.onEnd()
	}
}
