package render

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Live is a region of a terminal, from the cursor's row down, that is drawn again and again. On any other stream
// it draws nothing.
type Live struct {
	out *os.File
	// above holds the widths of the lines above the cursor, to find the top again after a resize.
	above  []int
	column int
	drawn  bool
}

// NewLive starts a region at the cursor's row.
func NewLive(out *os.File) *Live { return &Live{out: out} }

// Show draws lines that fit the width, or the last of them that fit the height.
func (l *Live) Show(lines []string) {
	lines = lines[max(0, len(lines)-max(1, StyleOf(l.out).Height-1)):]
	if last := len(lines) - 1; last >= 0 {
		l.ShowAt(lines, last, ansi.StringWidth(lines[last]))
	}
}

// ShowAt draws lines that fit the terminal, and leaves the cursor at a place among them.
func (l *Live) ShowAt(lines []string, row, column int) {
	style := StyleOf(l.out)
	if style.Width == 0 {
		return
	}
	frame := l.top(style) + strings.Join(lines, "\x1b[K\r\n") + "\x1b[J" + up(len(lines)-1-row) + "\r"
	if column > 0 {
		frame += fmt.Sprintf("\x1b[%dC", column)
	}
	l.above, l.column, l.drawn = l.above[:0], column, true
	for _, line := range lines[:row] {
		l.above = append(l.above, ansi.StringWidth(line))
	}
	fmt.Fprint(l.out, frame)
}

// Clear erases the region, and leaves the cursor at its start.
func (l *Live) Clear() {
	if l.drawn {
		// tmux moves the screen into its history on an erase from the top left corner, so that is avoided.
		fmt.Fprint(l.out, l.top(StyleOf(l.out))+"\x1b[K\x1b[C\x1b[J\r")
	}
	*l = Live{out: l.out}
}

func (l *Live) top(style Style) string {
	width := max(1, style.Width)
	rows := l.column / width
	for _, line := range l.above {
		rows += max(1, (line+width-1)/width)
	}
	return "\r" + up(rows)
}

func up(rows int) string {
	if rows <= 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%dA", rows)
}
