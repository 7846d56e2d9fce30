package check

import (
	"context"
	"fmt"

	"ahem/internal/check/shell"
)

// Report is what is known about a command without running it.
type Report struct {
	Risk Risk `json:"risk"`
	// Reason says why the command has this risk.
	Reason string `json:"reason"`
	// Problems holds the reasons that it would not work here. It is never nil.
	Problems []string `json:"problems"`
}

// Command checks a line against a machine.
func Command(_ context.Context, machine Machine, command string) Report {
	script, err := shell.Parse(machine.Shell, command)
	if err != nil {
		return Report{Unknown, "it cannot be parsed", []string{fmt.Sprintf("it does not parse: %v", err)}}
	}
	report := Report{Unknown, "nothing is known of what it writes", []string{}}
	for _, call := range script.Calls {
		if len(call.Words) > 0 && call.Words[0].Literal() && !machine.Has(call.Program()) {
			report.Problems = append(report.Problems, call.Program()+" is not installed")
		}
	}
	return report
}
