package client

import (
	"fmt"

	"github.com/spf13/cobra"

	"ahem/internal/config"
	"ahem/internal/record"
)

func (a *app) pauseVerb() *cobra.Command {
	return a.switchVerb("pause", "Stop recording, in every shell", record.Pause, "Recording is paused in every shell, until `ahem resume`.")
}

func (a *app) resumeVerb() *cobra.Command {
	return a.switchVerb("resume", "Start recording again", record.Resume, "Recording is on.")
}

func (a *app) switchVerb(name, short string, act func(config.Paths) error, done string) *cobra.Command {
	return &cobra.Command{
		Use: name, GroupID: groupRecord, Short: short, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := act(config.Locate()); err != nil {
				return err
			}
			fmt.Fprintln(a.stdout, done)
			return nil
		},
	}
}
