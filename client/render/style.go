// Package render lays out answers for a terminal. Whatever text it is given stays text.
package render

import (
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-isatty"
	"golang.org/x/term"

	"ahem/internal/termtext"
)

// Style is what a stream can show.
type Style struct {
	// Width is 0 for a stream that is not a terminal, whose lines are never wrapped.
	Width, Height int
	Color         bool
}

// StyleOf looks at the stream and at NO_COLOR.
func StyleOf(file *os.File) Style {
	if !isatty.IsTerminal(file.Fd()) || os.Getenv("TERM") == "dumb" {
		return Style{}
	}
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 || height == 0 {
		width, height = 80, 24
	}
	return Style{Width: width, Height: height, Color: os.Getenv("NO_COLOR") == ""}
}

func (s Style) paint(on, off, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + on + "m" + text + "\x1b[" + off + "m"
}

// Bold is for commands and headings.
func (s Style) Bold(text string) string { return s.paint("1", "22", text) }

// Dim is for labels and hints.
func (s Style) Dim(text string) string { return s.paint("2", "22", text) }

// Bad is for failures and dangers.
func (s Style) Bad(text string) string { return s.paint("31", "39", text) }

// Good is for what is in order.
func (s Style) Good(text string) string { return s.paint("32", "39", text) }

// Warn is for what needs a look.
func (s Style) Warn(text string) string { return s.paint("33", "39", text) }

// Code is for names and commands within prose.
func (s Style) Code(text string) string { return s.paint("36", "39", text) }

// Indent is the style of a block that stands this far in.
func (s Style) Indent(columns int) Style {
	if s.Width > 0 {
		s.Width = max(1, s.Width-columns)
	}
	return s
}

// Wrap breaks painted text between words. The last column stays empty, since terminals differ on what it means.
func (s Style) Wrap(text string) []string {
	if s.Width > 0 {
		text = ansi.Wrap(strings.ReplaceAll(text, "\t", "    "), max(2, s.Width-1), "")
	}
	return strings.Split(text, "\n")
}

// OneLine makes any text a single line that fits.
func (s Style) OneLine(text string) string {
	text = strings.NewReplacer("\n", " ⏎ ", "\t", " ").Replace(termtext.Printable(text))
	if s.Width > 0 {
		return ansi.Truncate(text, s.Width-1, "…")
	}
	return text
}

// Prefix puts first before the first line, and as many spaces before the others.
func Prefix(first string, lines []string) []string {
	prefixed := make([]string, len(lines))
	for i, line := range lines {
		if prefixed[i] = first + line; line == "" {
			prefixed[i] = strings.TrimRight(first, " ")
		}
		first = strings.Repeat(" ", ansi.StringWidth(first))
	}
	return prefixed
}

// Text ends each line.
func Text(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
