package model

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ollama/ollama/api"

	"ahem/internal/config"
)

// The models that setup offers, for a machine with a GPU and for any other.
const (
	DefaultLarge = "gemma4:e2b"
	DefaultSmall = "qwen2.5-coder:1.5b"
)

// listLimit is generous: listing is quick even while a model loads.
const listLimit = 20 * time.Second

// Installed is a model that Ollama has.
type Installed struct {
	Name string
	Size int64
	// Remote says that Ollama would forward its prompts to another machine.
	Remote       bool
	family       string
	parameters   string
	capabilities []string
}

// Installed lists Ollama's models. The first list that comes is kept.
func (o *Ollama) Installed(ctx context.Context) ([]Installed, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.refusal != nil || o.installed != nil {
		return o.installed, o.refusal
	}
	ctx, cancel := context.WithTimeoutCause(ctx, listLimit, unavailable("Ollama does not answer; restart it"))
	defer cancel()
	list, err := o.client.List(ctx)
	if err != nil {
		return nil, o.explain(ctx, err)
	}
	for _, entry := range list.Models {
		installed := Installed{
			Name: entry.Name, Size: entry.Size, family: entry.Details.Family, parameters: entry.Details.ParameterSize,
			Remote: entry.RemoteHost != "" || entry.RemoteModel != "" || isCloudName(entry.Name),
		}
		for _, capability := range entry.Capabilities {
			installed.capabilities = append(installed.capabilities, string(capability))
		}
		o.installed = append(o.installed, installed)
	}
	return o.installed, nil
}

// Choose returns the chat model: the one that the user named, or else the most suitable local one.
func (o *Ollama) Choose(ctx context.Context) (Installed, error) {
	return o.choose(ctx, o.config.Model, "completion", "`ahem setup`")
}

// ChooseEmbedder returns the embedding model that the user named, or else a local one.
func (o *Ollama) ChooseEmbedder(ctx context.Context) (Installed, error) {
	return o.choose(ctx, o.config.EmbeddingModel, "embedding", "`ollama pull all-minilm`")
}

func (o *Ollama) choose(ctx context.Context, name, capability, mend string) (Installed, error) {
	if isCloudName(name) && !o.config.CloudModels {
		return Installed{}, refuseCloud(name, o.config)
	}
	installed, err := o.Installed(ctx)
	if err != nil {
		return Installed{}, err
	}
	if name != "" {
		return o.named(installed, name)
	}
	for candidate := range o.able(ctx, installed, capability) {
		return candidate, nil
	}
	return Installed{}, unavailable("Ollama has no local model for %s; get one with %s", capability, mend)
}

// Strong goes by the model's size.
func (o *Ollama) Strong(ctx context.Context) bool {
	chosen, err := o.Choose(ctx)
	return err == nil && !chosen.under(3)
}

// under goes by the number of parameters that Ollama lists, such as "1.7B" or "494M". An unknown one counts as large.
func (m Installed) under(billions float64) bool {
	listed, unknown := strconv.ParseFloat(strings.TrimSuffix(m.parameters, "B"), 64)
	return strings.HasSuffix(m.parameters, "M") || unknown == nil && listed < billions
}

// ChatModels names the local models that can chat, the most suitable first.
func (o *Ollama) ChatModels(ctx context.Context) (names []string, err error) {
	installed, err := o.Installed(ctx)
	for candidate := range o.able(ctx, installed, "completion") {
		names = append(names, candidate.Name)
	}
	return names, err
}

// able yields the local models with a capability, the most suitable first.
func (o *Ollama) able(ctx context.Context, installed []Installed, capability string) iter.Seq[Installed] {
	ranked := slices.SortedStableFunc(slices.Values(installed), func(a, b Installed) int {
		return cmp.Or(cmp.Compare(b.suitability(), a.suitability()), strings.Compare(a.Name, b.Name))
	})
	return func(yield func(Installed) bool) {
		for _, candidate := range ranked {
			if !candidate.Remote && o.can(ctx, candidate, capability) && !yield(candidate) {
				return
			}
		}
	}
}

func (o *Ollama) named(installed []Installed, name string) (Installed, error) {
	i := slices.IndexFunc(installed, func(m Installed) bool { return sameName(m.Name, name) })
	switch {
	case isCloudName(name):
		return Installed{Name: name, Remote: true}, nil
	case i < 0:
		return Installed{}, unavailable("Ollama has no model called %s; get it with `ollama pull %[1]s`", name)
	case installed[i].Remote && !o.config.CloudModels:
		return Installed{}, refuseCloud(name, o.config)
	}
	return installed[i], nil
}

func refuseCloud(name string, settings config.Config) error {
	return unavailable("%s runs on another machine, so nothing was sent; to allow that, put cloud_models = true in %s",
		name, settings.Paths.File())
}

// can asks Ollama about one model when the list did not say, as older servers' lists do not.
func (o *Ollama) can(ctx context.Context, candidate Installed, capability string) bool {
	if len(candidate.capabilities) > 0 {
		return slices.Contains(candidate.capabilities, capability)
	}
	// Showing a model takes Ollama a tenth of a second, and the name settles this much.
	if embeds := strings.Contains(candidate.family, "bert") || strings.Contains(candidate.Name, "embed"); embeds || capability == "embedding" {
		return embeds == (capability == "embedding")
	} else if capability == "completion" {
		return true
	}
	shown, err := o.client.Show(ctx, &api.ShowRequest{Model: candidate.Name})
	if err != nil {
		return false
	}
	for _, has := range shown.Capabilities {
		if string(has) == capability {
			return true
		}
	}
	return false
}

// suitability prefers our defaults, then a model big enough to be right and small enough to be quick, then one
// made for code.
func (m Installed) suitability() (score int) {
	const megabyte = 1 << 20
	switch {
	case sameName(m.Name, DefaultLarge):
		return 10
	case sameName(m.Name, DefaultSmall):
		return 9
	case m.Size >= 800*megabyte && m.Size <= 6000*megabyte:
		score = 6
	case m.Size > 6000*megabyte && m.Size <= 12000*megabyte:
		score = 4
	case m.Size > 12000*megabyte:
		score = 2
	}
	if strings.Contains(m.Name, "coder") {
		score++
	}
	if strings.Contains(m.Name, "base") {
		score -= 6
	}
	return score
}

func isCloudName(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	_, tag, tagged := strings.Cut(name, ":")
	last := strings.TrimSpace(tag[strings.LastIndexByte(tag, ':')+1:])
	return tagged && (last == "cloud" || strings.HasSuffix(last, "-cloud"))
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, ":latest"), strings.TrimSuffix(b, ":latest"))
}
