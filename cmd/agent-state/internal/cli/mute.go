package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// mutedJSON is a pane in the JSON of mute. It is a promise.
type mutedJSON struct {
	// Pane is the pane's id, such as %3.
	Pane string `json:"pane"`
	// Muted says whether its alerts are now off.
	Muted bool `json:"muted"`
}

func (c *commands) muteCommand() *cobra.Command {
	var form string
	command := &cobra.Command{
		Use:   "mute [TARGET…] [on|off]",
		Short: "Turn a pane's alerts off, or on again",
		Long: `Turns a pane's alerts off, or on again, while its dot goes on. With neither on nor off, it switches to the other.
` + anyPane + `

Exit status: 0 done, 1 an error, 5 no such pane.`,
		Example: "  agent-state mute api on\n  agent-state mute\n  agent-state mute work:2.0 web off",
		RunE: func(command *cobra.Command, args []string) error {
			choice := ""
			if at := slices.IndexFunc(args, func(arg string) bool { return arg == "on" || arg == "off" }); at >= 0 {
				choice = args[at]
				args = slices.Delete(args, at, at+1)
			}
			server, panes, err := c.panesOf(args)
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
			defer cancel()
			var all []mutedJSON
			for _, pane := range panes {
				muted := choice == "on" || choice == "" && !pane.Muted
				if err := roster.SetMuted(ctx, server, pane.ID, muted); err != nil {
					return err
				}
				all = append(all, mutedJSON{pane.ID, muted})
				if form != "json" {
					fmt.Fprintln(command.OutOrStdout(), describeMute(pane, muted))
				}
			}
			if form == "json" {
				return format.JSON(command.OutOrStdout(), map[string]any{"panes": all})
			}
			return nil
		},
	}
	addFormatFlag(command, &form, "text", "json")
	return command
}

func describeMute(pane core.Pane, muted bool) string {
	outcome := "alerts again."
	if muted {
		outcome = "is muted. To undo that: agent-state mute " + pane.ID + " off"
	}
	return fmt.Sprintf("Pane %s (%d:%s) %s", pane.ID, pane.WindowIndex, core.SanitizeLine(pane.Window), outcome)
}
