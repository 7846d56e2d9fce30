package prompt

import (
	"embed"
	"strings"
	"text/template"

	"ahem/internal/model"
)

//go:embed ask_*.tmpl
var askFiles embed.FS

// Example is a command, and what it does.
type Example struct{ Task, Command string }

// Question is what the prompts for a question are filled with. All of its text is already masked.
type Question struct {
	Shell, Text string
	// Context is what the question refers to: piped input, a failure, recent output or earlier questions.
	Context  string
	Examples []Example
	// Slots names the values that the first example lacks.
	Slots []string
	// Avoid holds commands that the user has passed over.
	Avoid []string
}

// Ask renders ask_NAME.tmpl: pick, fill, write, words, restate or translate.
func Ask(name string, question Question) []model.Message {
	functions := template.FuncMap{"next": func(i int) int { return i + 1 }}
	parsed := template.Must(template.New(name).Funcs(functions).ParseFS(askFiles, "ask_"+name+".tmpl"))
	var messages []model.Message
	for _, role := range []string{model.System, model.User} {
		var text strings.Builder
		_ = parsed.ExecuteTemplate(&text, role, question) // The tests render each template.
		messages = append(messages, model.Message{Role: role, Content: strings.TrimSpace(text.String())})
	}
	return messages
}
