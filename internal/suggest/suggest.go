// Package suggest answers a failure or a question: from memory, then rules or recipes, then a model, with every
// command checked before it is offered.
package suggest

import (
	"context"

	"ahem/internal/check"
	"ahem/internal/model"
	"ahem/internal/record"
)

// Source says where a candidate came from.
type Source string

// The sources, in the order that they are tried.
const (
	FromMemory Source = "memory"
	FromRule   Source = "rule"
	FromRecipe Source = "recipe"
	FromModel  Source = "model"
)

// Candidate is a checked command.
type Candidate struct {
	Command string `json:"command"`
	// Note says in a few words where the command came from or what it does.
	Note   string     `json:"note"`
	Risk   check.Risk `json:"risk"`
	Source Source     `json:"source"`
	// RiskReason says what a destructive command can lose.
	RiskReason string `json:"risk_reason,omitempty"`
}

// Location is a line of a file that an error names.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Answer is an explanation, commands with the best first, or both.
type Answer struct {
	Conclusion string      `json:"conclusion"`
	Candidates []Candidate `json:"candidate_commands"`
	// Confidence comes from the source and the checks passed.
	Confidence float64 `json:"confidence"`
	// Location is where to open the editor when no command is the fix.
	Location *Location `json:"location,omitempty"`
	// Near holds commands that are close to a request but do not meet it. They never go on the line.
	Near []Candidate `json:"near,omitempty"`
	// Remote names the other machine whose model had a part in the answer.
	Remote string `json:"remote,omitempty"`
}

// Empty reports whether there is neither a command nor an explanation.
func (a Answer) Empty() bool { return a.Conclusion == "" && len(a.Candidates) == 0 }

// Turn is an earlier question in the same shell.
type Turn struct {
	Question   string `json:"question"`
	Conclusion string `json:"conclusion"`
	Command    string `json:"command"`
	// After is the counter of the shell's last command before the question.
	After int64 `json:"after"`
}

// Request is what there is to answer. All of its text is already masked.
type Request struct {
	Machine check.Machine
	// Failure is the command to fix or, beside a question, the latest failure that the user has not got past. One
	// with an Exit of 0 and no failed stage is a line that has not been run yet.
	Failure *record.Command
	// Recent holds this shell's last commands, oldest first.
	Recent   []record.Command
	Question string
	// Input is text that came with the question, such as a pipe's.
	Input string
	// Turns holds this shell's earlier questions, oldest first.
	Turns []Turn
	// Candidates is how many commands are wanted. With 0 or 1, the first stage that has an answer ends the search.
	Candidates int
	// Rejected holds commands that the user has seen and passed over. With any, only the model is asked.
	Rejected []string
	// OnText, if set, receives the conclusion so far each time that it grows or is replaced.
	OnText func(conclusion string)
}

// Lesson is an error, and the command that got the user past it.
type Lesson struct {
	Failed string `json:"failed"`
	Error  string `json:"error"`
	Fix    string `json:"fix"`
}

// Memory is what this user has done before. A memory that cannot be reached recalls nothing.
type Memory interface {
	// Fixes returns commands that got past this same error, best first, fitted to this failure.
	Fixes(ctx context.Context, failure record.Command) []string
	// Similar returns lessons from errors like this one, nearest first.
	Similar(ctx context.Context, failure record.Command) []Lesson
	// Requested returns commands that the user ran, edited and with success, after asking this same question.
	Requested(ctx context.Context, question string) []string
}

// Engine answers. Each of its parts may be nil.
type Engine struct {
	Model    model.Model
	Embedder model.Embedder
	Memory   Memory
	// Strong reports whether the model is not known to be small. A small model's command has to be borne out by the
	// error or the request as well as pass the checks, which would only hold a better one back.
	Strong func(context.Context) bool
	// RecipeDir holds the user's own recipes.
	RecipeDir string
	// CommandFile holds the user's own slash commands.
	CommandFile string
	// CacheDir holds what can be worked out again, such as embeddings. It may be missing or read-only.
	CacheDir string
}

func (e *Engine) strong(ctx context.Context) bool { return e.Strong != nil && e.Strong(ctx) }
