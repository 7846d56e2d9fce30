package client

import (
	"github.com/spf13/cobra"

	"ahem/internal/config"
)

func settingsTopic() *cobra.Command {
	return &cobra.Command{Use: "settings", Short: "Every setting, with its default", Long: config.Example}
}
