package client

import "github.com/spf13/cobra"

// verbs lists every verb, in the order of the help.
func (a *app) verbs() []*cobra.Command {
	return []*cobra.Command{
		a.fixVerb(),
		a.askVerb(),
		a.showVerb(),
	}
}
