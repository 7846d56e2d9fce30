package suggest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ahem/internal/check"
	"ahem/internal/model"
)

// Elsewhere answers about Input, a terminal's text, which may come from another host. Nothing of this machine is
// used, so the command is checked only for its syntax and its risk. It is one line, since it will be typed.
func (e *Engine) Elsewhere(ctx context.Context, request Request) (Answer, error) {
	if e.Model == nil {
		return Answer{}, errors.New(`a question about the screen needs a model, and the model is set to "none"`)
	}
	question := cmp.Or(request.Question, "Why did the last command fail, and what command fixes it?")
	if len(request.Rejected) > 0 {
		question += "\nThese do not help: " + strings.Join(request.Rejected, "; ")
	}
	reply, err := e.Model.Chat(ctx, model.Request{MaxTokens: 200, Messages: []model.Message{
		{Role: model.System, Content: "The user shows you their terminal. Answer in one sentence. If a command helps, give one line in a code fence."},
		{Role: model.User, Content: lastBytes(request.Input, e.Model.Budget()) + "\n\n" + question},
	}}, streamConclusion("", request.OnText))
	if err != nil {
		return Answer{}, err
	}
	parsed := parseReply(reply)
	answer := Answer{Conclusion: parsed.Conclusion, Confidence: 0.3}
	command := strings.ReplaceAll(parsed.Command, "\\\n", "")
	report := check.Command(ctx, check.Machine{Shell: "bash", Dir: "/", Home: "/"}, command)
	malformed := slices.ContainsFunc(report.Details, func(p check.Problem) bool { return p.Kind == check.Syntax || p.Kind == check.Placeholder })
	if !malformed && !strings.ContainsAny(command, "\n\t") {
		answer.Candidates = []Candidate{candidateOf(command, "not checked on that host", FromModel, report)}
	}
	return answer, nil
}

func lastBytes(text string, count int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-count):], "")
}
