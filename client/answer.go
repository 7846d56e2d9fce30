package client

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ahem/client/render"
	"ahem/internal/config"
	"ahem/internal/model"
	"ahem/internal/redact"
	"ahem/internal/suggest"
)

const maxCandidates = 10

// answering holds the flags that the answering verbs share.
type answering struct {
	dryRun     bool
	candidates int
}

// answersInJSON, as an annotation, gives a verb's errors the shape of an answer.
const answersInJSON = "answers"

func (a *app) answeringFlags(verb *cobra.Command) *answering {
	options := &answering{}
	verb.Annotations = map[string]string{answersInJSON: ""}
	a.jsonFlag(verb)
	verb.Flags().BoolVar(&options.dryRun, "dry-run", false, "print what a model would be sent, and send nothing")
	verb.Flags().IntVar(&options.candidates, "candidates", 1, "look for up to `N` commands")
	return options
}

func failureJSON(verb *cobra.Command, err error) any {
	if _, ok := verb.Annotations[answersInJSON]; ok {
		return answerJSON{Answer: suggest.Answer{Candidates: []suggest.Candidate{}}, Error: err.Error()}
	}
	return map[string]string{"error": err.Error()}
}

type answerJSON struct {
	suggest.Answer
	Error string `json:"error,omitempty"`
}

// method is Engine.Fix or Engine.Ask.
type method func(*suggest.Engine, context.Context, suggest.Request) (suggest.Answer, error)

// answer runs a request and prints the result. The masker holds the secrets that the caller typed.
func (a *app) answer(ctx context.Context, options *answering, run method, request suggest.Request, masker *redact.Masker) error {
	if options.candidates < 1 || options.candidates > maxCandidates {
		return usagef("--candidates takes a number from 1 to %d", maxCandidates)
	}
	settings, err := config.Load()
	if err != nil {
		return err
	}
	request.Candidates = options.candidates
	engine := newEngine(settings)
	if options.dryRun {
		return a.dryRun(ctx, engine, run, request)
	}
	live := render.NewLive(a.stdout)
	if !a.json {
		request.OnText = func(conclusion string) { live.Show(a.style().Markdown(conclusion)) }
	}
	answer, err := run(engine, ctx, request)
	live.Clear()
	if err != nil {
		return err
	}
	return a.printAnswer(settings, restored(answer, masker.Restore))
}

func newEngine(settings config.Config) *suggest.Engine {
	engine := &suggest.Engine{RecipeDir: settings.Paths.Recipes(), CacheDir: settings.Paths.Cache}
	if settings.HasModel() {
		ollama := model.NewOllama(settings)
		engine.Model = ollama
		if !strings.EqualFold(settings.EmbeddingModel, config.NoModel) {
			engine.Embedder = ollama
		}
	}
	return engine
}

func restored(answer suggest.Answer, restore func(string) string) suggest.Answer {
	candidates := make([]suggest.Candidate, len(answer.Candidates))
	for i, candidate := range answer.Candidates {
		candidate.Command = restore(candidate.Command)
		candidates[i] = candidate
	}
	answer.Candidates = candidates
	return answer
}

func (a *app) printAnswer(settings config.Config, answer suggest.Answer) (err error) {
	if a.json {
		err = a.printJSON(answerJSON{Answer: answer})
	} else {
		_, err = fmt.Fprint(a.stdout, render.Text(a.style().Answer(answer)))
	}
	if err == nil && answer.Empty() {
		return errors.New(noAnswer(settings))
	}
	return err
}

func noAnswer(settings config.Config) string {
	if settings.HasModel() {
		return "no answer that passes the checks; try saying more, or in other words"
	}
	return "no answer"
}
