package tmux

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"ahem/internal/config"
	"ahem/internal/termtext"
)

// The kinds of mark in a pane's log.
const (
	markBusy    = 'B' // the shell has taken a line, perhaps from someone who attached
	markStart   = 'S' // our command's or our code's output begins
	markEnd     = 'E' // the command has ended, with this status
	markPrompt  = 'P' // the shell's prompt has been printed
	markReplied = 'R' // the code that was sent to a REPL has ended, with this status
	markClosed  = 'X' // the pane is gone
)

// longestLine is how much is held back for a line's end, or for the next frame of a progress bar.
const longestLine = 1 << 20

func markOf(files string) string {
	return "\x1b]7778;" + files[strings.LastIndexByte(files, '-')+1:] + ";"
}

// cursor is how far a pane's log has been read, and what was going on there. It is kept between calls.
type cursor struct {
	Offset int64
	// Job says that the shell is running a command, and Code that a REPL is running what it was sent.
	Job, Code bool
	// Hidden says that what comes now is a prompt or an echo.
	Hidden bool
	// Status is that of the last command or code that ended.
	Status int
	// Closed says that the pane is gone.
	Closed bool
	// Dialect is the kind of REPL that is running, if it is one that can print marks.
	Dialect string
}

// log turns a pane's raw output into clean text.
type log struct {
	cursor
	file *os.File
	path string
	mark []byte
	out  io.Writer
	// pending holds what has been read beyond the cursor.
	pending []byte
	// awaiting hides everything until the next start mark.
	awaiting bool
}

func (p *Pane) openLog(out io.Writer) (*log, error) {
	file, err := os.Open(p.files + "/log")
	if err != nil {
		return nil, fmt.Errorf("the log of %s is gone (%w); end it with `ahem tmux kill %[1]s`", p.Name, err)
	}
	l := &log{file: file, path: p.files + "/cursor", mark: []byte(markOf(p.files)), out: out}
	// A new pane has no cursor.
	saved, _ := os.ReadFile(l.path)
	l.Hidden = true
	_ = json.Unmarshal(saved, &l.cursor)
	return l, nil
}

func (l *log) close() { _ = l.file.Close() }

// save fails only for a pane that is gone.
func (l *log) save() {
	saved, _ := json.Marshal(l.cursor)
	_ = config.Replace(l.path, saved, 0o600)
}

// fill reads more of the log, and reports whether there was any.
func (l *log) fill() bool {
	var buffer [64 << 10]byte
	n, _ := l.file.ReadAt(buffer[:], l.Offset+int64(len(l.pending)))
	l.pending = append(l.pending, buffer[:n]...)
	return n > 0
}

// skip passes all that is there now.
func (l *log) skip() {
	out := l.out
	for l.out = io.Discard; l.fill(); {
		l.advance(func() bool { return false })
	}
	l.out = out
}

// advance passes whole lines and marks, and stops after a mark at which done holds.
func (l *log) advance(done func() bool) bool {
	for {
		before, after, _ := bytes.Cut(l.pending, l.mark)
		body, _, whole := bytes.Cut(after, []byte("\a"))
		if !whole {
			l.pass(bytes.LastIndexByte(before, '\n') + 1)
			if len(l.pending) > longestLine {
				l.flush()
			}
			return false
		}
		l.pass(len(before))
		l.drop(len(l.mark) + len(body) + 1)
		if len(body) > 0 {
			l.note(body[0], string(body[1:]))
		}
		if done() {
			return true
		}
	}
}

func (l *log) note(kind byte, status string) {
	switch kind {
	case markBusy:
		l.Job = true
	case markStart:
		l.Job, l.Hidden, l.awaiting = true, false, false
	case markEnd:
		if l.Job {
			l.Status, _ = strconv.Atoi(status)
		}
		l.Job, l.Code, l.Hidden, l.Dialect = false, false, true, ""
	case markPrompt:
		l.Hidden = false
	case markReplied:
		l.Status, _ = strconv.Atoi(status)
		l.Code = false
	case markClosed:
		l.Closed = true
	}
}

// flush passes an unfinished line, up to a character or an escape sequence that may be unfinished too.
func (l *log) flush() {
	end := len(l.pending)
	if i := bytes.LastIndexByte(l.pending, 0x1b); i >= 0 && end-i < 64 && isUnfinished(l.pending[i+1:]) {
		end = i
	}
	for start := end - 1; start >= max(0, end-utf8.UTFMax); start-- {
		if utf8.RuneStart(l.pending[start]) {
			if !utf8.FullRune(l.pending[start:end]) {
				end = start
			}
			break
		}
	}
	l.pass(end)
}

func isUnfinished(sequence []byte) bool {
	return len(sequence) == 0 || sequence[0] == ']' && !bytes.Contains(sequence, []byte("\a")) ||
		sequence[0] == '[' && !bytes.ContainsFunc(sequence[1:], func(r rune) bool { return r >= '@' })
}

func (l *log) pass(length int) {
	if length > 0 && !l.Hidden && !l.awaiting && l.out != io.Discard {
		_, _ = io.WriteString(l.out, clean(string(l.pending[:length])))
	}
	l.drop(length)
}

func (l *log) drop(length int) { l.pending, l.Offset = l.pending[length:], l.Offset+int64(length) }

// clean drops colours, and keeps the last frame of a line that was drawn again and again.
func clean(raw string) string {
	var text strings.Builder
	for line := range strings.Lines(raw) {
		line, ended := strings.CutSuffix(line, "\n")
		frames := strings.Split(line, "\r")
		for i, shown := len(frames)-1, ""; i >= 0 && shown == ""; i-- {
			shown = termtext.Printable(frames[i])
			text.WriteString(shown)
		}
		if ended {
			text.WriteByte('\n')
		}
	}
	return text.String()
}
