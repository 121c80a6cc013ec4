package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/launch"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
)

func (c *commands) closeCommand() *cobra.Command {
	options := driving{commands: c, timeout: launch.CloseLimit}
	command := &cobra.Command{
		Use:   "close TARGET…",
		Short: "End an idle agent, so that restore can bring it back",
		Long: `Ends the agent, and closes its pane unless something else runs there or it is the last of its session.
It refuses an agent that is in a turn, has left a shell or a subagent running, holds a draft, or could not be restored.

Exit status: 0 closed, 1 refused, 5 no such agent.`,
		Example: "  agent-state close api\n  agent-state restore api",
		RunE: func(command *cobra.Command, args []string) error {
			return options.drive(command.OutOrStdout(), args, options.close)
		},
	}
	addFormatFlag(command, &options.format, "text", "json")
	return command
}

// close closes one agent, and notes how it went.
func (d *driving) close(ctx context.Context, agents roster.Roster, r *result) {
	closed, err := launch.Close(ctx, agents, r.pane)
	if err != nil {
		r.Exit, r.Error = 1, "not closed: "+err.Error()
		return
	}
	r.State, r.Since, r.Unseen, r.Message = string(core.StatusGone), d.Now().Unix(), false, ""
	stays := ""
	if !closed.PaneClosed {
		stays = fmt.Sprintf(" Its pane, %s, stays open.", r.Pane)
	}
	r.Text = fmt.Sprintf("%s: closed.%s To bring it back, run: %s", r.Name, stays, closed.Restore)
}
