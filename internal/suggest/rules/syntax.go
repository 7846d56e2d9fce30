package rules

import (
	"slices"
	"strings"

	"ahem/internal/check/near"
	"ahem/internal/check/shell"
)

// unparsable tries the small edits that commonly make a line parse, then pairs of them. The checker judges each.
func unparsable(s *scene) []proposal {
	if s.parsed || len(s.line) > 2000 {
		return nil
	}
	first := s.syntaxEdits(s.line)
	tries := slices.Clone(first)
	for _, p := range first[:min(len(first), 20)] {
		for _, second := range s.syntaxEdits(p.line) {
			tries = append(tries, proposal{line: second.line, why: p.why + " " + second.why})
		}
	}
	var found []proposal
	for _, p := range tries {
		if script, err := shell.Parse(s.machine.Shell, p.line); err == nil && !hasStrayKeyword(script) && len(found) < 4 {
			found = append(found, p)
		}
	}
	return found
}

func hasStrayKeyword(script shell.Script) bool {
	return slices.ContainsFunc(script.Calls, func(call shell.Call) bool {
		return slices.ContainsFunc(call.Words, func(w shell.Word) bool {
			return !w.Quoted && slices.Contains([]string{"do", "then", "fi", "end", "endif", "elseif"}, w.Text)
		})
	})
}

func (s *scene) syntaxEdits(line string) []proposal {
	var tries []proposal
	try := func(edited, why string) {
		if edited != line {
			tries = append(tries, proposal{line: edited, why: why})
		}
	}
	for _, entry := range knowledge().Section("*syntax " + map[bool]string{true: "fish", false: "bourne"}[s.machine.Shell == "fish"]).All("try") {
		change, why, _ := strings.Cut(entry, " # ")
		old, text, _ := strings.Cut(unescape(change), " => ")
		padded := " " + line + "\n"
		if strings.Contains(old, ";") == strings.Contains(text, ";") || old == "\n" {
			try(strings.TrimSpace(strings.ReplaceAll(padded, old, text)), why)
			continue
		}
		for at, n := 0, 0; n < 4 && strings.Contains(padded[at:], old); at, n = at+1, n+1 {
			if at += strings.Index(padded[at:], old); !strings.HasPrefix(text, ";") || !strings.HasSuffix(padded[:at], ";") {
				try(strings.TrimSpace(padded[:at]+text+padded[at+len(old):]), why)
			}
		}
	}
	keywords := strings.Fields("for while until then else elif done esac case do if fi in")
	for _, field := range fieldSpans(line) {
		word := line[field.Start:field.End]
		if meant, ok := near.One(word, keywords); ok && near.Cost(word, meant) <= obscureLimit && !slices.Contains(keywords, word) && !s.machine.Has(word) {
			try(line[:field.Start]+meant+line[field.End:], word+" should be "+meant+".")
		}
	}
	for _, opener := range [][2]string{{"for ", "do"}, {"while ", "do"}, {"if ", "then"}} {
		if _, rest, found := strings.Cut(line, opener[0]); found && indexWord(line, opener[1]) < 0 && strings.Contains(rest, ";") && s.machine.Shell != "fish" {
			at := len(line) - len(rest) + strings.Index(rest, ";") + 1
			try(line[:at]+" "+opener[1]+line[at:], "The word "+opener[1]+" is missing.")
		}
	}
	return slices.Concat(s.apostrophes(line), tries, s.parentheses(line), closeQuote(line))
}

// apostrophes mends a ' inside a word, whether or not single quotes stand around it.
func (s *scene) apostrophes(line string) []proposal {
	const why = "An apostrophe was read as a quotation mark."
	for i := 1; i+1 < len(line); i++ {
		if line[i] != '\'' || !isWordByte(line[i-1]) || !isWordByte(line[i+1]) {
			continue
		}
		open, length := strings.LastIndex(line[:i], "'"), strings.Index(line[i+1:], "'")
		if strings.Count(line[:i], "'")%2 == 0 {
			return propose(line[:i]+`\`+line[i:], "", why)
		}
		if length >= 0 {
			return propose(line[:open]+s.quote(line[open+1:i+1+length])+line[i+2+length:], "", why)
		}
	}
	return nil
}

// parentheses escapes find's, and otherwise quotes the word that holds them.
func (s *scene) parentheses(line string) []proposal {
	const why = "Parentheses are shell syntax unless they are quoted."
	open := strings.Index(strings.ReplaceAll(line, "$(", "$$"), "(")
	if open <= 0 || s.machine.Shell == "fish" {
		return nil
	}
	if strings.Contains(line[:open], "find ") {
		return propose(strings.Join(strings.Fields(strings.NewReplacer(`\(`, ` \( `, `\)`, ` \) `, "(", ` \( `, ")", ` \) `).Replace(line)), " "), "", why)
	}
	start, end := strings.LastIndex(line[:open], " ")+1, strings.LastIndex(line, ")")+1
	if end < open {
		return nil
	}
	end += strings.IndexAny(line[end:]+" ", " ;")
	script, _ := shell.Parse(s.machine.Shell, line[:start]) // a line that does not parse has no calls
	if len(script.Calls) > 0 {
		at := s.at(script.Calls[len(script.Calls)-1])
		if from, takesText := at.textStart(start); takesText {
			start, end = from, max(end, at.textEnd(line, end))
		} else if start == open {
			return nil
		}
	}
	return propose(line[:start]+s.quote(line[start:end])+line[end:], "", why)
}

// closeQuote closes a quote before any files at the end of the line, or swaps a closing mark of the wrong kind.
func closeQuote(line string) []proposal {
	const why = "A quotation mark is not closed."
	var tries []proposal
	for _, marks := range []string{`"'`, `'"`} {
		mark, other := marks[:1], marks[1:]
		if strings.Count(line, mark)%2 == 0 {
			continue
		}
		open := strings.LastIndex(line, mark)
		if length := strings.Index(line[open:], other); strings.Count(line, other) == 1 && length > 0 {
			return propose(line[:open+length]+mark+line[open+length+1:], "", why)
		}
		if open > 0 && line[open-1] != ' ' && line[open-1] != '=' {
			continue
		}
		for _, field := range fieldSpans(line) {
			if isFile := strings.Contains(strings.Trim(line[field.Start:field.End], "."), "."); field.Start > open && (isFile || strings.ContainsAny(line[field.Start:field.Start+1], "|>&")) && !strings.Contains(line[:open], " -m") && !strings.Contains(line[:open], " -am") {
				tries = append(tries, propose(line[:field.Start-1]+mark+line[field.Start-1:], "", why)...)
			}
		}
		tries = append(tries, propose(line+mark, "", why)...)
	}
	return tries
}

// textStart returns where the call's free-text argument starts, such as a query, a filter or a message. Next is where
// its next word would start.
func (s *scene) textStart(next int) (int, bool) {
	for _, entry := range knowledge().Section("*free-text").All("tool") {
		name, place, _ := strings.Cut(entry, ": ")
		if name != s.use.Name {
			continue
		}
		if flag, given := s.use.Flag(place); given && flag.Value != nil {
			return flag.Value.Start, true
		} else if given {
			return next, true
		} else if index := int(place[0] - '1'); place[0] != '-' && index < len(s.use.Operands) {
			return s.use.Operands[index].Start, true
		} else if place[0] != '-' {
			return next, index == len(s.use.Operands)
		}
	}
	return 0, false
}

// textEnd is where free text ends: before the files at the end of the line, or a pipe to a real command.
func (s *scene) textEnd(line string, from int) int {
	end := from
	fields := fieldSpans(line[from:])
	for i, field := range fields {
		text := line[from+field.Start : from+field.End]
		leadsOn := i+1 < len(fields) && s.machine.Has(line[from+fields[i+1].Start:from+fields[i+1].End]) && line[from+fields[i+1].Start] != '.'
		if text != "." && s.machine.Exists(text) && i > len(fields)-3 || len(s.glob(text)) > 0 && len(text) > 2 || (text == "|" || text == "&&") && leadsOn {
			break
		}
		end = from + field.End
	}
	return end
}

// splitArgument mends free text that the shell cut up at spaces or at |, or in which it expanded a $.
func splitArgument(s *scene) []proposal {
	start, takesText := s.textStart(s.call.End)
	i := slices.IndexFunc(s.words, func(w shell.Word) bool { return w.Start == start })
	if !takesText || i < 0 || s.exit == 0 || s.use.Name == "echo" {
		return nil
	}
	word := s.words[i]
	if source := s.source(word.Span); word.Dynamic && strings.HasPrefix(source, `"`) && s.use.Facts.Get("code") == "awk" && holdsAny(source, "$0|$1|$2|$3|$4|$5|$N") {
		return propose(s.apply(edit{word.Span, s.quote(word.Text)}), "", "Inside double quotes the shell replaced awk's $ fields.")
	}
	if rest := s.line[start:between(word, s.words[len(s.words)-1]).End]; strings.Count(rest, `"`) >= 4 && s.use.Facts.Has("script") && rest[0] == '"' && !strings.Contains(rest, `\"`) && s.says("error") {
		inner := rest[1:strings.LastIndex(rest, `"`)]
		if _, second, _ := strings.Cut(inner, `"`); !strings.HasPrefix(second, " ") && !word.Dynamic {
			return propose(s.apply(edit{shell.Span{Start: start, End: start + len(inner) + 2}, s.quote(inner)}), "", "The inner double quotes ended the outer ones.")
		}
	}
	end := s.textEnd(s.line, word.End)
	text := s.line[start:end]
	if word.Quoted || end == word.End && s.use.Name != "jq" || !s.says("not found|no such file|syntax error|did not match|incomplete|unexpected|unterminated|missing") || s.says("unknown|unrecogni|invalid option") || strings.Contains(text, " -") {
		return nil
	}
	if last := strings.Fields(text); strings.Contains(last[len(last)-1], ".") && !strings.Contains(text, "|") && s.use.Name != "git commit" && s.use.Name != "sqlite3" {
		return nil // more likely a file that is missing
	}
	if s.use.Name == "grep" && (end == len(s.line) && s.call.Joint != "|" && !s.use.Has("-r", "-R") || !s.says("not found") && !s.blames(strings.Fields(text)[min(1, len(strings.Fields(text))-1)], pathComplaints)) {
		return nil
	}
	edits := []edit{{shell.Span{Start: start, End: end}, s.quote(text)}}
	if s.use.Name == "grep" && strings.Contains(text, "|") && !s.use.Has("-E") {
		edits = append(edits, insert(s.use.Word.End, " -E"))
	}
	if end == word.End {
		return nil
	}
	return propose(s.apply(edits...), "", "The shell split %s, which needs quotes.", text)
}
