package suggest

import (
	"context"
	"errors"
	"strings"

	"ahem/internal/model"
)

// Look answers a question about pictures, which are PNG or JPEG data. There is no system prompt: the smallest vision
// models repeat one instead of answering.
func (e *Engine) Look(ctx context.Context, request Request, pictures [][]byte) (Answer, error) {
	if e.Model == nil {
		return Answer{}, errors.New(`a question about a picture needs a model, and the model is set to "none"`)
	}
	question := strings.TrimSpace(lastBytes(request.Input, e.Model.Budget()) + "\n\n" + request.Question)
	reply, err := e.Model.Chat(ctx, model.Request{MaxTokens: 300, Messages: []model.Message{
		{Role: model.User, Content: question, Images: pictures},
	}}, streamConclusion("", request.OnText))
	if err != nil {
		return Answer{}, err
	}
	parsed := parseReply(reply)
	answer := Answer{Conclusion: parsed.Conclusion, Candidates: []Candidate{}, Confidence: 0.3}
	if candidate, problems := checked(ctx, request.Machine, parsed.Command, "", FromModel); len(problems) == 0 {
		answer.Candidates = append(answer.Candidates, candidate)
	}
	return answer, nil
}
