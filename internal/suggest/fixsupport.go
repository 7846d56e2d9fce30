package suggest

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"ahem/internal/check"
	"ahem/internal/check/near"
	"ahem/internal/check/shell"
	"ahem/internal/record"
)

// isSupported reports whether a model's command, which has passed the checker, is also borne out by the failure. A
// command can be sound and still be about something else.
func isSupported(ctx context.Context, machine check.Machine, failure record.Command, candidate Candidate) bool {
	for _, joint := range []string{"\n", "||"} { // several guesses are not a fix
		if strings.Count(candidate.Command, joint) > strings.Count(failure.Text, joint) {
			return false
		}
	}
	output := strings.ToLower(failure.Output)
	wasRisky := check.Command(ctx, machine, failure.Text).Risk
	if candidate.Risk == check.Destructive && wasRisky != check.Destructive && !holdsAny(output, "lock", "exists", "force", "not empty", "remove", "delete") {
		return false
	}
	before, _ := shell.Parse(machine.Shell, failure.Text) // a line that does not parse has no calls
	after, _ := shell.Parse(machine.Shell, candidate.Command)
	sharesProgram := slices.ContainsFunc(after.Calls, func(c shell.Call) bool { return strings.Contains(failure.Text, c.Program()) })
	if !sharesProgram && candidate.Risk == check.ReadOnly && wasRisky != check.ReadOnly && !holdsAny(output, "not found") {
		return false // it only looks at the problem
	}
	return !slices.Equal(wordsOf(before), wordsOf(after)) && keepsWhatWasAsked(machine, failure, before, candidate.Command) &&
		addsNothingRash(after, strings.ToLower(failure.Text)+"\n"+output)
}

func holdsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// wordsOf gives what the programs of a line receive, so that lines which differ only in quoting compare equal.
func wordsOf(script shell.Script) []string {
	var words []string
	for _, call := range script.Calls {
		for _, word := range slices.Concat(call.Assigns, call.Words) {
			if words = append(words, word.Text); word.Splits || !word.Literal() {
				words = append(words, map[bool]string{true: "(split)", false: "(expanded)"}[word.Splits])
			}
		}
		for _, redirect := range call.Redirects {
			words = append(words, redirect.Target.Text)
		}
	}
	return words
}

// keepsWhatWasAsked requires that each name and value which the user gave is still there, if only respelt, unless the
// error complains of it. A file that exists must stay in any case.
func keepsWhatWasAsked(machine check.Machine, failure record.Command, before shell.Script, command string) bool {
	names := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	kept := names(command)
	for _, call := range before.Calls {
		if len(call.Words) == 0 {
			continue
		}
		use := check.Read(call.Words)
		for _, word := range use.Args {
			excused := word.IsFlag() || strings.Contains(failure.Output, word.Text) && !machine.Exists(word.Text)
			first := names(word.Text)
			if !excused && len(first) > 0 && !strings.Contains(strings.ToLower(command), first[0]) && len(near.Nearest(first[0], kept)) == 0 {
				return false
			}
		}
	}
	return true
}

// addsNothingRash requires a reason in the error for sudo or an install. A look at the help is never the fix.
func addsNothingRash(script shell.Script, evidence string) bool {
	reasons := map[string][]string{
		"sudo": {"sudo", "permission", "permitted", "root"}, "install": {"install", "not found", "no module", "cannot find", "missing"},
		"--help": nil, "man": {"man "},
	}
	return !slices.ContainsFunc(wordsOf(script), func(word string) bool {
		needed, rash := reasons[word]
		return rash && !holdsAny(evidence, needed...)
	})
}
