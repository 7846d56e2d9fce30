package client

import (
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"
)

func (a *app) showVerb() *cobra.Command {
	return &cobra.Command{
		Use: "show FILE…", GroupID: groupTools,
		Short: "Show PNG, JPEG, GIF and WebP pictures in the terminal",
		Example: `  ahem show plot.png
  ahem show *.jpg
  dot -Tpng graph.dot | ahem show`,
		RunE: func(verb *cobra.Command, paths []string) error {
			if len(paths) == 0 && isatty.IsTerminal(a.stdin.Fd()) {
				return usagef("there is no picture; name a file after `ahem show`, or pipe one in")
			} else if len(paths) == 0 {
				paths = []string{"-"}
			}
			return a.drawPictures(verb.Context(), paths...)
		},
	}
}
