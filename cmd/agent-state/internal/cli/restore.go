package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/tmux"
)

func (c *commands) restoreCommand() *cobra.Command {
	var dryRun, forget, keepPermissions bool
	var form string
	command := &cobra.Command{
		Use:   "restore [NAME|SESSION-ID…]",
		Short: "Reopen the agents that were lost with tmux, or any that has ended",
		Long: `Starts each agent in its own conversation, folder and tmux session, as it was launched. No prompt is sent.
With no argument, it takes those that were lost or have crashed. agent-state list --all shows all that have ended.
An agent whose launch cannot be repeated is held back. Several are named with commas or spaces between them.

Exit status: 0 all came back, 1 one did not, 5 no agent that has ended has that name or id.`,
		Example: "  agent-state restore --dry-run\n  agent-state restore\n  agent-state restore api --keep-permissions",
		RunE: func(command *cobra.Command, targets []string) error {
			if dryRun && forget {
				return errors.New("give --dry-run or --forget, not both; to see what would be forgotten, run: agent-state restore --dry-run")
			}
			out := command.OutOrStdout()
			if form == "json" {
				out = io.Discard
			}
			server, agents, err := c.endedAgents(targets)
			if err != nil {
				return err
			}
			results := make([]restored, len(agents))
			for i, agent := range agents {
				results[i].plan = restore.PlanFor(c.App, agent, keepPermissions)
				results[i].err = results[i].plan.Obstacle
			}
			switch {
			case len(agents) == 0:
				fmt.Fprintln(out, "There is no agent to restore: none was lost or has crashed. agent-state list --all shows the closed ones.")
			case forget:
				err = forgetAll(out, results)
			case dryRun:
				err = printRestored(out, results, false)
			default:
				reopenAll(server, results)
				err = printRestored(out, results, server.PID == 0)
			}
			if form == "json" {
				_ = format.JSON(command.OutOrStdout(), restoredOf(results))
			}
			return err
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show each agent and its command, and start none")
	command.Flags().BoolVar(&keepPermissions, "keep-permissions", false, "repeat the flags that lift permission checks")
	command.Flags().BoolVar(&forget, "forget", false, "forget the agents, and start none")
	addFormatFlag(command, &form, "text", "json")
	return command
}

// reopenCommand is what restore types into an agent's new shell.
func (c *commands) reopenCommand() *cobra.Command {
	command := &cobra.Command{Use: "reopen KEY", Hidden: true, Args: cobra.ExactArgs(1)}
	keepPermissions := command.Flags().Bool("keep-permissions", false, "")
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, cancel := context.WithTimeout(context.Background(), saved.StartLimit)
		defer cancel()
		return restore.Exec(ctx, c.App, args[0], *keepPermissions, command.OutOrStdout())
	}
	return command
}

// endedAgents returns the agents that the targets name, each once, or with no target those that nobody has closed.
func (c *commands) endedAgents(targets []string) (tmux.Server, []saved.Agent, error) {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	server, ended, err := restore.Ended(ctx, c.Server)
	if err != nil || len(targets) == 0 {
		return server, saved.Due(ended), err
	}
	find := func(target string) ([]saved.Agent, error) {
		if found := restore.Find(ended, target); len(found) > 0 {
			return found, nil
		}
		return nil, unknownTarget{fmt.Errorf("no agent that has ended has the name or the session id %q; agent-state list --all shows them", target)}
	}
	keys := map[string]bool{}
	for _, target := range splitTargets(targets, find) {
		found, err := find(target)
		if err != nil {
			return server, nil, err
		}
		for _, agent := range found {
			keys[agent.Key] = true
		}
	}
	return server, slices.DeleteFunc(ended, func(agent saved.Agent) bool { return !keys[agent.Key] }), nil
}

func forgetAll(out io.Writer, results []restored) error {
	for i := range results {
		agent := results[i].plan.Agent
		if err := agent.Forget(); err != nil {
			results[i].err = err
			return err
		}
		results[i].err, results[i].forgotten = nil, true
		fmt.Fprintf(out, "Forgot %s.\n", nameAndKind(agent))
	}
	return nil
}

// restored is how it went for one agent. With neither a pane nor an error, it has not been tried.
type restored struct {
	plan      restore.Plan
	pane      string
	err       error
	forgotten bool
}

// restoredJSON is an agent in the JSON of restore. It is a promise.
type restoredJSON struct {
	// Name is the agent's name.
	Name string `json:"name"`
	// Agent is the kind of agent, such as claude.
	Agent string `json:"agent"`
	// SessionID is the agent's own id for the conversation.
	SessionID string `json:"session_id"`
	// Result is "reopened", "planned" (with --dry-run), "open" (it runs already), "held", "failed" or "forgotten".
	Result string `json:"result"`
	// Pane is the pane in which it was started, or empty.
	Pane string `json:"pane"`
	// Command is the command that resumes it.
	Command string `json:"command"`
	// Error is why it was not reopened, or empty.
	Error string `json:"error"`
	// Notes are remarks for people, such as that a flag was left out.
	Notes []string `json:"notes"`
}

func restoredOf(results []restored) map[string][]restoredJSON {
	all := []restoredJSON{}
	for _, result := range results {
		agent := result.plan.Agent
		listed := restoredJSON{
			Name: agent.Name(), Agent: agent.Agent, SessionID: agent.SessionID, Result: result.word(),
			Pane: result.pane, Command: result.plan.Command(), Notes: append([]string{}, result.plan.Notes...),
		}
		if result.err != nil {
			listed.Error = result.err.Error()
		}
		all = append(all, listed)
	}
	return map[string][]restoredJSON{"agents": all}
}

func (r restored) word() string {
	_, heldBack := errors.AsType[restore.HeldBack](r.err)
	switch {
	case r.forgotten:
		return "forgotten"
	case errors.Is(r.err, restore.ErrOpen):
		return "open"
	case heldBack:
		return "held"
	case r.err != nil:
		return "failed"
	case r.pane != "":
		return "reopened"
	}
	return "planned"
}

// reopenAll makes the panes in order, and lets the agents start side by side.
func reopenAll(server tmux.Server, results []restored) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*saved.StartLimit+time.Duration(len(results))*tmux.Deadline)
	defer cancel()
	starts := make([]*restore.Start, len(results))
	for i := range results {
		starts[i], results[i].err = restore.Begin(ctx, server, results[i].plan)
	}
	var all sync.WaitGroup
	for i, start := range starts {
		if start == nil {
			continue
		}
		all.Go(func() {
			result := &results[i]
			result.pane, result.err = start.Pane, start.Type(ctx)
			if result.err == nil {
				result.err = start.Await(ctx)
			}
		})
	}
	all.Wait()
}

func printRestored(out io.Writer, results []restored, newServer bool) (failure error) {
	reopened := false
	for _, result := range results {
		plan, who := result.plan, nameAndKind(result.plan.Agent)
		switch result.word() {
		case "open":
			fmt.Fprintf(out, "%s is open already.\n", who)
			continue
		case "held":
			fmt.Fprintf(out, "Held back %s: %v.\n  To resume it by hand, add what is missing to: %s\n", who, result.err, plan.Command())
			failure = exitCode(1)
		case "failed":
			fmt.Fprintf(out, "Cannot reopen %s: %v.\n", who, result.err)
			failure = exitCode(1)
			continue
		case "reopened":
			fmt.Fprintf(out, "Reopened %s in %s: %s\n", who, result.pane, plan.Command())
			reopened = true
		default:
			fmt.Fprintf(out, "Would reopen %s: %s\n", who, plan.Command())
			if conditions := plan.Conditions(); conditions != "" {
				fmt.Fprintf(out, "  It is held back unless its new shell has the same: %s.\n", conditions)
			}
		}
		for _, note := range plan.Notes {
			fmt.Fprintf(out, "  %s\n", note)
		}
	}
	if reopened && newServer {
		fmt.Fprintln(out, "A tmux server was started for this. To go there, run: tmux attach")
	}
	return failure
}

func nameAndKind(agent saved.Agent) string {
	return fmt.Sprintf("%s (%s)", agent.Name(), core.SanitizeLine(agent.Agent))
}
