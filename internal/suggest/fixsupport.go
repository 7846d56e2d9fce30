package suggest

import (
	"slices"
	"strings"

	"ahem/internal/check"
	"ahem/internal/check/shell"
	"ahem/internal/record"
)

// isSupported reports whether a model's command, which has passed the checker, is also borne out by the failure. A
// command can be sound and still be about something else.
func isSupported(machine check.Machine, failure record.Command, candidate Candidate) bool {
	before, _ := shell.Parse(machine.Shell, failure.Text) // a line that does not parse has no calls
	after, err := shell.Parse(machine.Shell, candidate.Command)
	if err != nil || strings.Count(candidate.Command, "\n") > strings.Count(failure.Text, "\n") ||
		strings.Count(candidate.Command, "||") > strings.Count(failure.Text, "||") {
		return false
	}
	evidence := strings.ToLower(failure.Text + "\n" + failure.Output)
	old, now := wordsOf(before), wordsOf(after)
	if slices.Equal(old, now) && strings.ContainsAny(failure.Text, `'"`) == strings.ContainsAny(candidate.Command, `'"`) {
		return false
	}
	return keepsTheFiles(machine, old, candidate.Command) && addsNothingRash(after, evidence)
}

func wordsOf(script shell.Script) []string {
	var words []string
	for _, call := range script.Calls {
		for _, word := range slices.Concat(call.Assigns, call.Words) {
			words = append(words, word.Text)
		}
		for _, redirect := range call.Redirects {
			words = append(words, redirect.Target.Text)
		}
	}
	return words
}

// keepsTheFiles requires that the files which the user named are still worked on.
func keepsTheFiles(machine check.Machine, old []string, command string) bool {
	return !slices.ContainsFunc(old, func(word string) bool {
		stem, _, _ := strings.Cut(word[strings.LastIndex(strings.TrimSuffix(word, "/"), "/")+1:], ".")
		return word != "" && machine.Exists(word) && !strings.Contains(command, strings.TrimSuffix(stem, "/"))
	})
}

// addsNothingRash requires a reason in the error for sudo, an install or a look at the help.
func addsNothingRash(script shell.Script, evidence string) bool {
	reasons := map[string][]string{
		"sudo": {"sudo", "permission", "permitted", "root"}, "install": {"install", "not found", "no module", "cannot find", "missing"},
		"--help": {"--help\n"}, "man": {"man "},
	}
	return !slices.ContainsFunc(wordsOf(script), func(word string) bool {
		needed, rash := reasons[word]
		return rash && !slices.ContainsFunc(needed, func(reason string) bool { return strings.Contains(evidence, reason) })
	})
}
