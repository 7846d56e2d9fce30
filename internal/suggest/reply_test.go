package suggest

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ahem/internal/model"
)

func TestParseReply(t *testing.T) {
	for text, want := range map[string]parsedReply{
		"Why.\n```sh\n# list\nls -l\n```\nMore.":            {"Why.\n\nMore.", "ls -l"},
		"Run ```ls -l``` now":                               {"Run\n\nnow", "ls -l"},
		"Why.\nCommand: `ls -l`":                            {"Why.", "ls -l"},
		"`ls -l`":                                           {"", "ls -l"},
		"Use `ls` or `dir`":                                 {"Use `ls` or `dir`", ""},
		"thinking</think>Why.":                              {"Why.", ""},
		`{"explanation": "Why.", "command": "ls"}`:          {"Why.", "ls"},
		"```json\n{\"command\": \"ls\"}\n```":               {"", "ls"},
		"Change it:\n```python\nx = 1\n```":                 {"Change it:\n```python\nx = 1\n```", ""},
		"```\n$ tar \\\n  -x\nfile\n```":                    {"", "tar \\\n  -x"},
		"```\necho \u202egnp.exe\n```":                      {},
		"```bash\nfor f in *; do\n  echo `date`\ndone\n```": {"", "for f in *; do\n  echo `date`\ndone"},
	} {
		if got := parseReply(model.Reply{Text: text}); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestACutReplyGivesTheWholeCommandOrNone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		command := rapid.StringMatching(`rm -r [a-z/]{1,12}( [a-z]{1,4})?`).Draw(t, "command")
		form := rapid.SampledFrom([]string{"Why.\n```sh\n@\n```\n", "Why.\nCommand: @\n", `{"command": "@"}`, "```@```", "`@`"}).Draw(t, "form")
		text := strings.Replace(form, "@", command, 1)
		cut := text[:rapid.IntRange(0, len(text)).Draw(t, "cut")]
		if got := parseReply(model.Reply{Text: cut, CutOff: true}).Command; got != "" && got != command {
			t.Fatalf("%q gave %q", cut, got)
		}
	})
}

func FuzzParseReply(f *testing.F) {
	f.Add("<think>x</think>Why.\n```sh\n$ ls\n```", false)
	f.Fuzz(func(t *testing.T, text string, cutOff bool) {
		if command := parseReply(model.Reply{Text: text, CutOff: cutOff}).Command; strings.ContainsAny(command, "\x1b\r\x00\a") {
			t.Fatalf("%q", command)
		}
	})
}
