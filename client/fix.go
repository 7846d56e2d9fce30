package client

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ahem/internal/record"
	"ahem/internal/redact"
	"ahem/internal/suggest"
	"ahem/internal/termtext"
)

func (a *app) fixVerb() *cobra.Command {
	verb := &cobra.Command{
		Use: "fix", GroupID: groupAnswers, Args: cobra.NoArgs,
		Short: "Explain the last failure in this shell, or the one given",
		Example: `  ahem fix
  make 2>&1 | ahem fix --json --command make --exit 2 --output-file -`,
	}
	options := a.answeringFlags(verb)
	var given record.Command
	var outputFile string
	verb.Flags().StringVar(&given.Text, "command", "", "the `command` that failed")
	verb.Flags().IntVar(&given.Exit, "exit", 1, "its exit `status`")
	verb.Flags().StringVar(&outputFile, "output-file", "", "a `file` with its output, or - for standard input")
	verb.RunE = func(verb *cobra.Command, _ []string) (err error) {
		request, masker := suggest.Request{Machine: thisMachine()}, redact.New(0)
		if strings.TrimSpace(given.Text) == "" {
			return usagef("give the command that failed with --command")
		}
		if given.Captured = outputFile != ""; given.Captured {
			if given.Output, err = a.readOutput(outputFile); err != nil {
				return err
			}
		}
		given.Text, given.Output = masker.Mask(given.Text), masker.Mask(given.Output)
		given.Dir, given.Shell = request.Machine.Dir, request.Machine.Shell
		request.Failure = &given
		return a.answer(verb.Context(), options, (*suggest.Engine).Fix, request, masker)
	}
	return verb
}

func (a *app) readOutput(path string) (string, error) {
	if path == "-" {
		return termtext.Read(a.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", usagef("--output-file: %v", err)
	}
	defer file.Close()
	return termtext.Read(file)
}
