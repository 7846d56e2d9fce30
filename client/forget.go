package client

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ahem/internal/config"
	"ahem/internal/wire"
)

func (a *app) forgetVerb() *cobra.Command {
	var selection wire.Selection
	verb := &cobra.Command{
		Use: "forget [TEXT]", GroupID: groupRecord, Short: "Delete commands, questions and what was learned from them",
		Long: `Delete everything that holds TEXT, in any letter case, in its command, output or folder.
The text is then gone from ahem's files. Your shell's own history is not touched.`,
		Example: "  ahem forget project-falcon\n  ahem forget --last\n  ahem forget --id 412,413",
		RunE: func(verb *cobra.Command, words []string) error {
			selection.Text = strings.TrimSpace(strings.Join(words, " "))
			if selection.Text == "" && !selection.All && !selection.Last && len(selection.IDs) == 0 {
				return usagef("say what to forget: a text, --last, --id or --all")
			} else if selection.All && (selection.Text != "" || selection.Last || len(selection.IDs) > 0) {
				return usagef("--all forgets everything; leave it out to forget only what you named")
			}
			paths := config.Locate()
			client := wire.NewClient(paths)
			client.Patience = 0
			forgotten, err := wire.Forget.Call(verb.Context(), client, selection)
			if err != nil {
				return err
			}
			for _, file := range setAside(paths) {
				a.notice(file + " is a damaged database that was set aside, and may still hold the text; delete it yourself")
			}
			if a.json {
				return a.printJSON(forgotten)
			} else if forgotten.Count == 0 && len(selection.IDs) > 0 {
				return errors.New("there is no such id; `ahem log` shows them")
			}
			fmt.Fprintf(a.stdout, "Forgot %s.\n", count(forgotten.Count, "record"))
			return nil
		},
	}
	a.jsonFlag(verb)
	verb.Flags().BoolVar(&selection.All, "all", false, "everything")
	verb.Flags().BoolVar(&selection.Last, "last", false, "this shell's last command")
	verb.Flags().Int64SliceVar(&selection.IDs, "id", nil, "the records with these `ids`")
	return verb
}

// setAside lists the damaged databases.
func setAside(paths config.Paths) []string {
	files, _ := fs.Glob(os.DirFS(paths.Data), filepath.Base(paths.Database())+".corrupt-*[0-9]")
	for i, file := range files {
		files[i] = filepath.Join(paths.Data, file)
	}
	return files
}

func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
