package model

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"ahem/internal/config"
)

func TestParseHost(t *testing.T) {
	for text, want := range map[string]string{
		"": "http://127.0.0.1:11434", "0.0.0.0": "http://127.0.0.1:11434", ":9000": "http://127.0.0.1:9000", "::1": "http://[::1]:11434",
		"[::]:5": "http://[::1]:5", `" localhost"`: "http://localhost:11434", "http://localhost": "http://localhost:80",
		"https://box/ollama": "https://box:443/ollama", "box:1/a/b": "http://box:1/a/b", "box:port": "<nil>", "ftp://box": "<nil>",
	} {
		if got, _ := parseHost(text); fmt.Sprint(got) != want {
			t.Errorf("%q gave %v, want %s", text, got, want)
		}
	}
}

func TestOnlyTheSettingsCanNameAnotherMachine(t *testing.T) {
	settings := config.Default(config.Paths{})
	refused := NewOllamaAt(settings, "box.invalid")
	if _, err := refused.Chat(context.Background(), Request{}, nil); refused.Address != nil || !errors.Is(err, ErrUnavailable) {
		t.Error(err)
	}
	settings.OllamaHost = "box.invalid"
	if named := NewOllamaAt(settings, "127.0.0.1"); named.Address.Host != "box.invalid:11434" || named.Local() {
		t.Error(named.Address)
	}
}

func TestChoosesASuitableLocalModel(t *testing.T) {
	const gigabyte = 1 << 30
	ollama := NewOllamaAt(config.Default(config.Paths{}), "")
	for _, added := range []Installed{
		{Name: "tiny", Size: gigabyte / 10}, {Name: "huge", Size: 40 * gigabyte}, {Name: "middling", Size: 2 * gigabyte},
		{Name: "some-coder", Size: 3 * gigabyte}, {Name: DefaultSmall, Size: gigabyte},
	} {
		ollama.installed = append(ollama.installed, added, Installed{Name: "a-embed", Size: gigabyte}, Installed{Name: DefaultLarge, Remote: true})
		if chosen, err := ollama.Choose(context.Background()); chosen.Name != added.Name {
			t.Errorf("chose %s over %s: %v", chosen.Name, added.Name, err)
		}
	}
}
