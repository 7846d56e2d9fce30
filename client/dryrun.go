package client

import (
	"context"
	"errors"
	"fmt"

	"ahem/internal/model"
	"ahem/internal/suggest"
	"ahem/internal/suggest/prompt"
	"ahem/internal/termtext"
)

var errDryRun = errors.New("dry run")

// withheld keeps the first request from the model.
type withheld struct {
	model.Model
	request *model.Request
}

func (w *withheld) Chat(_ context.Context, request model.Request, _ func(string)) (model.Reply, error) {
	if w.request == nil {
		w.request = &request
	}
	return model.Reply{}, errDryRun
}

func (a *app) dryRun(ctx context.Context, engine *suggest.Engine, run method, request suggest.Request) (err error) {
	defer prompt.Recover(&err)
	held := &withheld{Model: engine.Model}
	if engine.Model != nil {
		engine.Model, engine.Embedder = held, nil
	}
	if _, err := run(engine, ctx, request); err != nil && !errors.Is(err, errDryRun) {
		return err
	}
	switch {
	case held.request == nil && a.json:
		return a.printJSON(model.Request{Messages: []model.Message{}})
	case held.request == nil:
		fmt.Fprintln(a.stdout, "Nothing would be sent: this is answered without a model.")
	case a.json:
		return a.printJSON(held.request)
	default:
		for _, message := range held.request.Messages {
			fmt.Fprintf(a.stdout, "%s\n%s\n", a.style().Dim("--- "+message.Role), termtext.Printable(message.Content))
			for _, picture := range message.Images {
				fmt.Fprintf(a.stdout, "[a picture of %d bytes]\n", len(picture))
			}
		}
		if held.request.Schema != nil {
			fmt.Fprintf(a.stdout, "%s\n%s\n", a.style().Dim("--- schema"), termtext.Printable(string(held.request.Schema)))
		}
	}
	return nil
}
