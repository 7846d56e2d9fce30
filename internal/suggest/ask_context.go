package suggest

import (
	"fmt"
	"slices"
	"strings"

	"ahem/internal/record"
)

// context is what the question refers to, within the model's budget, or "" for a question that stands alone.
func (a *asking) context() string {
	budget := a.Model.Budget()
	if a.Input != "" {
		return "Input:\n" + excerpt(a.Input, budget)
	}
	vague := a.reading.Vague()
	var sections []string
	if len(a.Turns) > 0 && (vague || a.wantsWords()) {
		sections = append(sections, conversation(a.Turns, a.Recent, budget/2))
		budget -= len(sections[0])
	}
	if a.Failure != nil && (a.reading.Says("failure") || vague && len(a.Turns) == 0 || a.mentions(a.Failure.Output)) {
		sections = append(sections, commandText(*a.Failure, budget))
	} else if last := a.lastWithOutput(); last != nil && (vague || a.reading.RefersBack()) {
		sections = append(sections, commandText(*last, budget))
	}
	return strings.Join(sections, "\n\n")
}

// mentions reports whether a question that wants words names something in an output.
func (a *asking) mentions(output string) bool {
	return a.wantsWords() && slices.ContainsFunc(a.reading.Names(), func(name string) bool { return strings.Contains(output, name) })
}

func (a *asking) lastWithOutput() *record.Command {
	for i, command := range slices.Backward(a.Recent) {
		if command.Output != "" {
			return &a.Recent[i]
		}
	}
	return nil
}

func commandText(command record.Command, budget int) string {
	text := "$ " + excerpt(command.Text, budget/3) + "\n"
	text += excerpt(strings.TrimSpace(command.Output), budget-len(text))
	if command.Failed() {
		text += fmt.Sprintf("\n(exit status %d)", command.FailedStatus())
	}
	return text
}

// excerpt keeps a long text's start and end, in whole lines where it has lines, and says that it left some out.
func excerpt(text string, budget int) string {
	const gap = "\n[…]\n"
	if len(text) <= budget {
		return text
	}
	half := max(0, budget-len(gap)) / 2
	head, tail := text[:half], text[len(text)-half:]
	if end := strings.LastIndexByte(head, '\n'); end > 0 {
		head = head[:end]
	}
	if _, rest, cut := strings.Cut(tail, "\n"); cut && rest != "" {
		tail = rest
	}
	return strings.ToValidUTF8(head, "") + gap + strings.ToValidUTF8(tail, "")
}
