package client

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ahem/internal/redact"
	"ahem/internal/suggest"
	"ahem/internal/termtext"
)

func (a *app) askVerb() *cobra.Command {
	verb := &cobra.Command{
		Use: "ask [--] QUESTION", GroupID: groupAnswers,
		Short:   "Ask for a command, or anything else",
		Example: `  ahem ask find files over 100 MB here`,
	}
	options := a.answeringFlags(verb)
	images := verb.Flags().StringArray("image", nil, "a picture `file` to ask about, or - for standard input")
	verb.RunE = func(verb *cobra.Command, words []string) error {
		masker := redact.New(0)
		request := suggest.Request{Machine: thisMachine(), Question: masker.Mask(strings.TrimSpace(strings.Join(words, " ")))}
		if request.Question == "" {
			return usagef("there is no question; put it after `ahem ask`")
		}
		answerer, err := options.answerer()
		if err != nil {
			return err
		}
		_, _ = answerer.link.situate(verb.Context(), &request, 0)
		if request.Input, err = a.pipedInput(*images); err != nil {
			return err
		}
		request.Input = masker.Mask(request.Input)
		if len(*images) == 0 && request.Input == "" && answerer.Model != nil {
			*images = picturesToSend(request.Question, request)
		}
		if len(*images) > 0 {
			return a.answer(verb.Context(), options, answerer, a.looking(*images, a.notice), request, masker)
		}
		return a.answer(verb.Context(), options, answerer, (*suggest.Engine).Ask, request, masker)
	}
	return verb
}

// pipedInput reads a pipe or a file on standard input, unless a flag has claimed it.
func (a *app) pipedInput(claims []string) (string, error) {
	info, err := a.stdin.Stat()
	if err != nil || slices.Contains(claims, "-") || !info.Mode().IsRegular() && info.Mode()&fs.ModeNamedPipe == 0 {
		return "", nil
	}
	return termtext.Read(a.stdin)
}
