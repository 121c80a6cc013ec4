package cli

import "github.com/spf13/cobra"

func (c *commands) closeCommand() *cobra.Command { return &cobra.Command{Use: "close", Hidden: true} }
