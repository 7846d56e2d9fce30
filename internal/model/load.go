package model

import (
	"context"
	"slices"

	"github.com/ollama/ollama/api"
)

// Loaded reports whether the chat model is in memory, without loading it.
func (o *Ollama) Loaded(ctx context.Context) bool { return o.loaded(ctx, o.Choose) }

// EmbedderLoaded reports whether there is an embedding model in memory.
func (o *Ollama) EmbedderLoaded(ctx context.Context) bool { return o.loaded(ctx, o.ChooseEmbedder) }

func (o *Ollama) loaded(ctx context.Context, choose func(context.Context) (Installed, error)) bool {
	chosen, err := choose(ctx)
	if err != nil {
		return false
	}
	running, err := o.client.ListRunning(ctx)
	return err == nil && slices.ContainsFunc(running.Models, func(m api.ProcessModelResponse) bool { return sameName(m.Name, chosen.Name) })
}

// Load brings the chat model into memory, or keeps it there for longer.
func (o *Ollama) Load(ctx context.Context) error {
	_, err := o.Chat(ctx, Request{}, nil)
	return err
}

// Key is the same for two requests only if they ask the same of the same model.
func (o *Ollama) Key(request Request) string { return requestKey(request, o.Address, o.config.Model) }

const ollamaCloud = "Ollama's cloud"

// Remote names the other machine that prompts go to, if there is one.
func (o *Ollama) Remote(ctx context.Context) string {
	if o.Address != nil && !o.Local() {
		return o.Address.Hostname()
	} else if !o.config.CloudModels {
		return ""
	} else if chosen, _ := o.Choose(ctx); chosen.Remote {
		return ollamaCloud
	}
	return ""
}
