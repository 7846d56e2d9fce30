package client

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ahem/internal/config"
)

// manVerb writes the page itself: cobra's own generator would add a Markdown library to every start.
func (a *app) manVerb() *cobra.Command {
	return &cobra.Command{
		Use: "man", Hidden: true, Short: "Print the manual page", Args: cobra.NoArgs,
		Run: func(verb *cobra.Command, _ []string) {
			root := verb.Root()
			fmt.Fprintf(a.stdout, ".TH AHEM 1\n.SH NAME\nahem \\- %s\n.SH DESCRIPTION\n%s.SH COMMANDS\n", root.Short, asTyped(root.Long))
			a.manSections(root)
			fmt.Fprintf(a.stdout, ".SH SETTINGS\n%s.SH EXIT STATUS\n%s", asTyped(config.Example),
				asTyped("0    done\n1    no answer, or failed\n2    wrong usage\n3    the model was needed and could not be reached\n130  interrupted"))
		},
	}
}

func (a *app) manSections(parent *cobra.Command) {
	for _, verb := range parent.Commands() {
		if verb.IsAvailableCommand() && verb.Name() != "completion" {
			fmt.Fprintf(a.stdout, ".SS %s\n", escapeRoff(verb.UseLine()))
			for _, part := range []string{verb.Short + ".", verb.Long, verb.LocalFlags().FlagUsagesWrapped(78), verb.Example} {
				if part != "" {
					fmt.Fprint(a.stdout, asTyped(part))
				}
			}
			a.manSections(verb)
		}
	}
}

func asTyped(text string) string {
	return ".PP\n.nf\n\\&" + strings.ReplaceAll(escapeRoff(strings.TrimRight(text, "\n")), "\n", "\n\\&") + "\n.fi\n"
}

func escapeRoff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, `"`, `\(dq`).Replace(text)
}
