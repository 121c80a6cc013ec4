package cli

import "github.com/spf13/cobra"

func (c *commands) newCommand() *cobra.Command { return &cobra.Command{Use: "new", Hidden: true} }
