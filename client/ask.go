package client

import (
	"strings"

	"github.com/spf13/cobra"

	"ahem/internal/redact"
	"ahem/internal/suggest"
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
		if len(*images) > 0 {
			return a.answer(verb.Context(), options, a.looking(*images, a.notice), request, masker)
		}
		return a.answer(verb.Context(), options, (*suggest.Engine).Ask, request, masker)
	}
	return verb
}
