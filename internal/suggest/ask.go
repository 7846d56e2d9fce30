package suggest

import (
	"context"

	"ahem/internal/model"
)

// Ask answers a question, with a command where it asks for one.
func (e *Engine) Ask(ctx context.Context, request Request) (Answer, error) {
	if e.Model == nil {
		return Answer{}, nil
	}
	reply, err := e.Model.Chat(ctx, model.Request{MaxTokens: 300, Messages: []model.Message{
		{Role: model.System, Content: "Answer the shell user briefly, in their language. If they want a command, give it in a code fence."},
		{Role: model.User, Content: request.Question},
	}}, streamConclusion("", request.OnText))
	if err != nil {
		return Answer{}, err
	}
	parsed := parseReply(reply)
	answer := Answer{Conclusion: parsed.Conclusion, Confidence: 0.3}
	if candidate, problems := checked(ctx, request.Machine, parsed.Command, "", FromModel); len(problems) == 0 {
		answer.Candidates, answer.Confidence = []Candidate{candidate}, 0.5
	}
	return answer, nil
}
