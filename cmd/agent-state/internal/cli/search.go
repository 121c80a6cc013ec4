package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/cmd/agent-state/internal/search"
	"tmux-agent-state/core/plumbing/shell"
	"tmux-agent-state/tmux"
)

func (c *commands) searchCommand() *cobra.Command {
	var chosen string
	command := &cobra.Command{
		Use:   "search WORDS…",
		Short: "Find the agents in whose conversation some words stand",
		Long: `Searches the prompts and answers of the agents that run, and of those that have ended in the last seven days.
A conversation must have all the words, in any case and order. Each match comes with the command that leads to it.
The exit status is 0 also when nothing matches.`,
		Example: "  agent-state search migration\n  agent-state search flaky test --format json\n  agent-state search -- --force",
		RunE: func(command *cobra.Command, words []string) error {
			query := strings.Join(words, " ")
			if strings.TrimSpace(query) == "" {
				return errors.New("give the words to look for, as in agent-state search migration")
			}
			agents, err := c.readEveryAgent()
			if err != nil {
				return err
			}
			result, err := search.Find(context.Background(), agents, query)
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			switch {
			case chosen == "json":
				err = writeMatches(out, result)
			case len(agents.Agents)+len(agents.Outside)+len(agents.Ended) == 0:
				fmt.Fprintln(out, "No agents to search: none runs in this tmux server, and none has ended in the last seven days.")
			default:
				printMatches(out, result)
			}
			for _, unread := range result.Unread {
				fmt.Fprintf(c.Err, "agent-state: could not read the conversation of %s (%s): %s\n", unread.Name, unread.Agent, unread.Why)
			}
			return err
		},
	}
	addFormatFlag(command, &chosen, "text", "json")
	return command
}

// readEveryAgent returns the roster with the sessions that have no pane and the agents that have ended. It needs no server.
func (c *commands) readEveryAgent() (roster.Roster, error) {
	agents, err := c.readRoster()
	if _, noServer := errors.AsType[tmux.GoneError](err); err != nil && !noServer {
		return agents, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	_, agents.Ended, err = restore.Ended(ctx, c.Server)
	return agents.WithOutside(), err
}

// wayTo returns the command that leads to a match.
func wayTo(match search.Match) string {
	if match.Ended != nil {
		return "agent-state restore " + shell.Quote(cmp.Or(match.SessionID, match.Name))
	}
	return "agent-state focus " + shell.Quote(match.Pane.ID)
}

func printMatches(out io.Writer, result search.Result) {
	switch {
	case len(result.Matches) > 0:
	case len(result.Unread) > 0:
		fmt.Fprintln(out, "No match in the conversations that could be read.")
	default:
		fmt.Fprintln(out, "No match in any conversation.")
	}
	for i, match := range result.Matches {
		if i > 0 {
			fmt.Fprintln(out)
		}
		status := roster.State(match.Pane)
		if match.Ended != nil {
			status = string(match.Ended.Reason)
		}
		fmt.Fprintf(out, "%s (%s, %s): %s\n  %s\n", match.Name, match.Agent, status, wayTo(match), match.Line)
	}
}

// writeMatches writes the JSON form, which is a promise.
func writeMatches(out io.Writer, result search.Result) error {
	type conversation struct {
		// Pane is the pane's id, or empty if there is none.
		Pane string `json:"pane"`
		// Name is the agent's name.
		Name string `json:"name"`
		// Agent is the kind of agent, such as claude.
		Agent string `json:"agent"`
		// SessionID is the agent's own id for the conversation.
		SessionID string `json:"session_id"`
	}
	type match struct {
		conversation
		// Line is the text in which the words were found.
		Line string `json:"line"`
		// Command is the focus or restore command that leads to the conversation.
		Command string `json:"command"`
	}
	type unread struct {
		conversation
		// Reason is why it could not be read.
		Reason string `json:"reason"`
	}
	listed := func(c search.Conversation) conversation {
		if c.Pane.Outside() {
			c.Pane.ID = ""
		}
		return conversation{c.Pane.ID, c.Name, c.Agent, c.SessionID}
	}
	all := struct {
		// Matches are the conversations that have all the words.
		Matches []match `json:"matches"`
		// Unread are the conversations that could not be read. The field is absent if there are none.
		Unread []unread `json:"unread,omitzero"`
	}{Matches: []match{}}
	for _, one := range result.Matches {
		all.Matches = append(all.Matches, match{listed(one.Conversation), one.Line, wayTo(one)})
	}
	for _, one := range result.Unread {
		all.Unread = append(all.Unread, unread{listed(one.Conversation), one.Why})
	}
	return format.JSON(out, all)
}
