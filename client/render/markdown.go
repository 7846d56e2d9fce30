package render

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"ahem/internal/termtext"
)

// Markdown lays out a model's prose. Only code, lists, headings and **bold** count as markup: in talk about shells,
// the rest (__init__, *.txt, <file>, [a-z], \n) is nearly always meant as written.
func (s Style) Markdown(prose string) []string {
	source := []byte(termtext.Printable(prose))
	document := parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewListParser(), 1), util.Prioritized(parser.NewListItemParser(), 2),
			util.Prioritized(parser.NewATXHeadingParser(), 3), util.Prioritized(parser.NewFencedCodeBlockParser(), 4),
			util.Prioritized(parser.NewCodeBlockParser(), 5), util.Prioritized(parser.NewParagraphParser(), 6)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1)),
	).Parse(text.NewReader(source))
	return s.blocks(document, source)
}

func (s Style) blocks(parent ast.Node, source []byte) (lines []string) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if len(lines) > 0 && parent.Kind() == ast.KindDocument {
			lines = append(lines, "")
		}
		lines = append(lines, s.block(node, source)...)
	}
	return lines
}

func (s Style) block(node ast.Node, source []byte) (lines []string) {
	switch node := node.(type) {
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		for _, line := range s.Indent(2).Wrap(strings.TrimRight(string(node.Lines().Value(source)), "\n")) {
			lines = append(lines, "  "+s.Code(line))
		}
		return lines
	case *ast.List:
		number := node.Start
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			marker := "- "
			if node.IsOrdered() {
				marker = strconv.Itoa(number) + ". "
				number++
			}
			lines = append(lines, Prefix(marker, s.Indent(len(marker)).blocks(item, source))...)
		}
		return lines
	case *ast.Heading:
		return s.Wrap(s.Bold(s.inline(node, source)))
	}
	return s.Wrap(s.inline(node, source))
}

func (s Style) inline(parent ast.Node, source []byte) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			words := string(node.Value(source))
			if parent.Kind() != ast.KindCodeSpan {
				words = s.bolden(words)
			}
			out.WriteString(words)
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			if code := s.inline(node, source); s.Color {
				out.WriteString(s.Code(code))
			} else {
				out.WriteString("`" + code + "`")
			}
		}
	}
	return out.String()
}

func (s Style) bolden(words string) string {
	before, rest, _ := strings.Cut(words, "**")
	inside, after, closed := strings.Cut(rest, "**")
	if !closed || inside == "" || strings.TrimSpace(inside) != inside || strings.ContainsAny(inside, "/*") {
		return words
	}
	return before + s.Bold(inside) + s.bolden(after)
}
