package suggest

import (
	"context"

	"ahem/internal/check"
	"ahem/internal/model"
)

// checked makes a candidate of a command, which may be offered only if there are no problems.
func checked(ctx context.Context, machine check.Machine, command, note string, source Source) (Candidate, []string) {
	if command == "" || !fitsOnLine(command) {
		return Candidate{}, []string{"it is not a command that can go on the line"}
	}
	report := check.Command(ctx, machine, command)
	return candidateOf(command, note, source, report), report.Problems
}

// candidateOf labels a command that has been checked.
func candidateOf(command, note string, source Source, report check.Report) Candidate {
	candidate := Candidate{Command: command, Note: note, Risk: report.Risk, Source: source}
	if report.Risk == check.Destructive {
		candidate.RiskReason = report.Reason
	}
	return candidate
}

// fromReply keeps a reply's words, and its command if that passes the checks.
func fromReply(ctx context.Context, machine check.Machine, reply model.Reply, note string) Answer {
	parsed := parseReply(reply)
	answer := Answer{Conclusion: parsed.Conclusion, Confidence: wordsConfidence}
	if candidate, problems := checked(ctx, machine, parsed.Command, note, FromModel); len(problems) == 0 {
		answer.Candidates, answer.Confidence = []Candidate{candidate}, untestedConfidence
	} else if answer.Empty() {
		answer.Confidence = 0
	}
	return answer
}
