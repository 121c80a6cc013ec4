package cli

import "github.com/spf13/cobra"

func (c *commands) searchCommand() *cobra.Command { return &cobra.Command{Use: "search", Hidden: true} }
