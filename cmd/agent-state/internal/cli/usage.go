package cli

import "github.com/spf13/cobra"

func (c *commands) usageCommand() *cobra.Command { return &cobra.Command{Use: "usage", Hidden: true} }
