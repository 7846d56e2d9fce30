package suggest

import (
	"context"
	"fmt"

	"ahem/internal/model"
)

// Fix explains a failure and, where a command is the fix, offers it.
func (e *Engine) Fix(ctx context.Context, request Request) (Answer, error) {
	if e.Model == nil {
		return Answer{}, nil
	}
	failure := request.Failure
	output := failure.Output[max(0, len(failure.Output)-e.Model.Budget()):]
	reply, err := e.Model.Chat(ctx, model.Request{MaxTokens: 160, Messages: []model.Message{
		{Role: model.System, Content: "Say in one sentence why the shell command failed. Then give the corrected command in a code fence."},
		{Role: model.User, Content: fmt.Sprintf("$ %s\n%s", failure.Text, output)},
	}}, streamConclusion("", request.OnText))
	if err != nil {
		return Answer{}, err
	}
	parsed := parseReply(reply)
	answer := Answer{Conclusion: parsed.Conclusion, Confidence: 0.3}
	if candidate, problems := checked(ctx, request.Machine, parsed.Command, "", FromModel); len(problems) == 0 && parsed.Command != failure.Text {
		answer.Candidates, answer.Confidence = []Candidate{candidate}, 0.5
	}
	return answer, nil
}
