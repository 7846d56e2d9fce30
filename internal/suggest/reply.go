package suggest

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"

	"ahem/internal/model"
)

// parsedReply is a model's reply taken apart. The command is whole, or else empty.
type parsedReply struct {
	Conclusion string `json:"conclusion"`
	Command    string `json:"command"`
}

// parseReply understands prose with a fenced command, a "Command:" line, a lone code span, and JSON with a
// "command" field. It also serves for a reply that is still coming, if that is marked CutOff.
func parseReply(reply model.Reply) parsedReply {
	text := withoutThinking(strings.ReplaceAll(reply.Text, "\r\n", "\n"))
	parsed, isJSON := parseJSONReply(text)
	if !isJSON {
		parsed = parseProse(text, reply.CutOff)
		if inner, isJSON := parseJSONReply(parsed.Command); isJSON && strings.Contains(parsed.Command, `"command"`) {
			parsed = parsedReply{cmp.Or(inner.Conclusion, parsed.Conclusion), inner.Command}
		}
	}
	return parsedReply{strings.TrimSpace(parsed.Conclusion), bareCommand(parsed.Command)}
}

// streamConclusion returns a Chat callback that passes on the conclusion so far. The reply starts with begun.
func streamConclusion(begun string, onText func(string)) func(string) {
	if onText == nil {
		return nil
	}
	shown := ""
	return func(piece string) {
		begun += piece
		if conclusion := strings.TrimRight(parseReply(model.Reply{Text: begun, CutOff: true}).Conclusion, "`"); conclusion != shown {
			shown = conclusion
			onText(conclusion)
		}
	}
}

// withoutThinking also copes with a template that opened the tag itself, and with thinking that never ended.
func withoutThinking(text string) string {
	for _, tag := range []string{"think>", "thinking>", "thought>"} {
		if end := strings.LastIndex(text, "</"+tag); end >= 0 {
			text = text[end+len("</"+tag):]
		}
		text, _, _ = strings.Cut(text, "<"+tag)
	}
	return strings.TrimSpace(text)
}

// parseJSONReply gives nothing for an object that was cut off, whose last string may be half a command.
func parseJSONReply(text string) (parsedReply, bool) {
	if !strings.HasPrefix(strings.Join(strings.Fields(text[:min(len(text), 16)]), ""), `{"`) && text != "{" {
		return parsedReply{}, false
	}
	var fields struct {
		parsedReply
		Explanation string `json:"explanation"`
	}
	if json.NewDecoder(strings.NewReader(text)).Decode(&fields) != nil {
		return parsedReply{}, true
	}
	return parsedReply{cmp.Or(fields.Conclusion, fields.Explanation), fields.Command}, true
}

func parseProse(text string, cutOff bool) parsedReply {
	if before, rest, fenced := strings.Cut(text, "```"); fenced {
		language, body, _ := strings.Cut(rest, "\n")
		if inline, after, closed := strings.Cut(language, "```"); closed {
			return parsedReply{joinProse(before, after+"\n"+body), inline}
		}
		code, after, closed := strings.Cut(body, "```")
		switch {
		case !isShellFence(language, code):
			return parsedReply{Conclusion: text}
		case !closed && cutOff:
			return parsedReply{Conclusion: joinProse(before, "")}
		}
		return parsedReply{joinProse(before, after), code}
	}
	if before, rest, labelled := strings.Cut("\n"+text, "\nCommand:"); labelled {
		command, after, ended := strings.Cut(strings.TrimSpace(rest), "\n")
		if cutOff && !ended || strings.HasSuffix(command, `\`) {
			command = ""
		}
		return parsedReply{joinProse(before, after), command}
	}
	if !cutOff && withoutCodeSpan(text) != text {
		return parsedReply{Command: text}
	}
	return parsedReply{Conclusion: text}
}

func isShellFence(language, code string) bool {
	switch strings.ToLower(strings.TrimSpace(language)) {
	case "", "sh", "bash", "zsh", "fish", "shell", "console", "terminal":
		return true
	case "json":
		return strings.Contains(code, `"command"`)
	}
	return false
}

func joinProse(before, after string) string {
	return strings.TrimSpace(strings.TrimSpace(before) + "\n\n" + strings.TrimSpace(after))
}

// withoutCodeSpan takes off Markdown's backticks. A command's own never stand around the whole of it.
func withoutCodeSpan(text string) string {
	if len(text) > 2 && text[0] == '`' && text[len(text)-1] == '`' && strings.Count(text, "`") == 2 {
		return text[1 : len(text)-1]
	}
	return text
}

// bareCommand drops leading comments, and from a transcript keeps only what was typed.
func bareCommand(code string) string {
	code = withoutCodeSpan(strings.TrimSpace(code))
	for strings.HasPrefix(code, "#") {
		_, code, _ = strings.Cut(code, "\n")
		code = strings.TrimSpace(code)
	}
	if strings.HasPrefix(code, "$ ") {
		var typed []string
		continued := false
		for line := range strings.SplitSeq(code, "\n") {
			if command, prompted := strings.CutPrefix(line, "$ "); prompted || continued {
				typed, continued = append(typed, command), strings.HasSuffix(command, `\`)
			}
		}
		code = strings.Join(typed, "\n")
	}
	if !fitsOnLine(code) {
		return ""
	}
	return code
}

// fitsOnLine refuses what would make the line look like something other than what it runs.
func fitsOnLine(command string) bool {
	return !strings.ContainsFunc(command, func(r rune) bool {
		return r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == unicode.ReplacementChar
	})
}
