package render

import (
	"strings"

	"ahem/internal/termtext"
)

// Markdown lays out a model's prose. Only code, lists, headings and **bold** count as markup: in talk about shells,
// the rest (__init__, *.txt, <file>, [a-z], \n) is nearly always meant as written. That little takes no library,
// and the lightest one added a tenth to every start.
func (s Style) Markdown(prose string) (lines []string) {
	fenced := false
	for line := range strings.Lines(strings.Trim(termtext.Printable(prose), "\n")) {
		line = strings.TrimRight(line, " \n")
		text := strings.TrimLeft(line, " \t")
		marker, rest, _ := strings.Cut(text, " ")
		switch {
		case strings.HasPrefix(text, "```") && strings.Count(text, "```") == 1:
			fenced = !fenced
		case fenced:
			for _, part := range s.Indent(2).Wrap(line) {
				lines = append(lines, "  "+s.Code(part))
			}
		case rest != "" && len(marker) > 1 && strings.Trim(marker, "#") == "":
			lines = append(lines, s.Wrap(s.Bold(s.inline(rest)))...)
		case rest != "" && isListMarker(marker):
			lead := strings.Repeat(" ", len(line)-len(text)) + strings.Replace(marker, "*", "-", 1) + " "
			lines = append(lines, Prefix(lead, s.Indent(len(lead)).Wrap(s.inline(rest)))...)
		default:
			lines = append(lines, s.Wrap(s.inline(line))...)
		}
	}
	return lines
}

func isListMarker(word string) bool {
	number, dotted := strings.CutSuffix(word, ".")
	return word == "-" || word == "*" || dotted && number != "" && strings.Trim(number, "0123456789") == ""
}

// inline keeps a code span's backticks where there is no colour to mark it.
func (s Style) inline(text string) string {
	before, rest, _ := strings.Cut(text, "`")
	code, after, closed := strings.Cut(rest, "`")
	switch {
	case !closed:
		return s.bolden(text)
	case s.Color && code != "":
		return s.bolden(before) + s.Code(code) + s.inline(after)
	}
	return s.bolden(before) + "`" + code + "`" + s.inline(after)
}

func (s Style) bolden(words string) string {
	before, rest, _ := strings.Cut(words, "**")
	inside, after, closed := strings.Cut(rest, "**")
	if !closed || inside == "" || strings.TrimSpace(inside) != inside || strings.ContainsAny(inside, "/*") {
		return words
	}
	return before + s.Bold(inside) + s.bolden(after)
}
