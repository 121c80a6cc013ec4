package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/transcript"
)

func (c *commands) transcriptCommand() *cobra.Command {
	var form string
	command := &cobra.Command{
		Use:   "transcript TARGET",
		Short: "Print an agent's conversation",
		Long: `Prints an agent's prompts, answers and errors as plain text. If it has no record that can be read, it prints its screen and scrollback.

Exit status: 0 printed, 1 an error, 5 no such agent.`,
		Example: "  agent-state transcript api | less\n  agent-state transcript %3 > handover.md",
		RunE: func(command *cobra.Command, args []string) error {
			return c.withAgent(args[0], func(_ context.Context, agents roster.Roster, pane core.Pane) error {
				if form == "json" {
					return writeTranscript(command.OutOrStdout(), agents, pane)
				}
				return transcript.Print(command.OutOrStdout(), agents.Server, agents.Adapter(pane), pane)
			})
		},
	}
	addFormatFlag(command, &form, "text", "json")
	return command
}

// transcriptJSON is what transcript prints. It is a promise.
type transcriptJSON struct {
	// Pane is the pane's id, such as %3.
	Pane string `json:"pane"`
	// Name is the agent's name.
	Name string `json:"name"`
	// Messages are the messages, oldest first.
	Messages []messageJSON `json:"messages"`
}

type messageJSON struct {
	// Who is "prompt", "answer", "error" or "screen".
	Who core.Who `json:"who"`
	// At is the message's time, in Unix seconds.
	At int64 `json:"at"`
	// Text is the whole message.
	Text string `json:"text"`
}

func writeTranscript(out io.Writer, agents roster.Roster, pane core.Pane) error {
	all := transcriptJSON{Pane: pane.ID, Name: pane.Name()}
	err := transcript.Each(agents.Server, agents.Adapter(pane), pane, func(message core.Message) error {
		all.Messages = append(all.Messages, messageJSON{message.Who, message.At.Time().Unix(), message.Text})
		return nil
	})
	if err != nil {
		return err
	}
	return format.JSON(out, all)
}
