package render

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestMarkdownKeepsShellTalkAsWritten(t *testing.T) {
	const prose = "Edit __init__.py, *.txt and <file> [a](b) \\n with `ls **`, **now**.\x1b[2J\x07\n\n1. one\n2. two\n\n```\n  code\n```"
	want := "Edit __init__.py, *.txt and <file> [a](b) \\n with `ls **`, now.\n\n1. one\n2. two\n\n    code\n"
	if got := Text(Style{}.Markdown(prose)); got != want {
		t.Errorf("%q", got)
	}
}

func TestWideTextFitsAndColourIsOptional(t *testing.T) {
	prose := "- `日本語` " + strings.Repeat("長い文章です。", 9)
	for _, style := range []Style{{Width: 21, Color: true}, {Width: 21}} {
		lines := style.Markdown(prose)
		for _, line := range lines {
			if ansi.StringWidth(line) >= style.Width {
				t.Errorf("%q is too wide", line)
			}
		}
		if text := Text(lines); strings.Contains(text, "\x1b") != style.Color || strings.Count(text, "。") != 9 {
			t.Errorf("%q", text)
		}
	}
}
