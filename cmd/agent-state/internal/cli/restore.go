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

	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/tmux"
)

func (c *commands) restoreCommand() *cobra.Command {
	var dryRun, forget, keepPermissions bool
	command := &cobra.Command{
		Use:   "restore [NAME|SESSION-ID…]",
		Short: "Reopen the agents that were lost with tmux, or any that has ended",
		Long: `Starts each agent in its own conversation, folder and tmux session, as it was launched. No prompt is sent.
With no argument, it takes those that were lost or have crashed. agent-state list --all shows all that have ended.
An agent whose launch cannot be repeated is held back. The exit status is 1 if one does not come back.`,
		Example: "  agent-state restore --dry-run\n  agent-state restore\n  agent-state restore api --keep-permissions",
		RunE: func(command *cobra.Command, targets []string) error {
			out := command.OutOrStdout()
			server, agents, err := c.endedAgents(targets)
			switch {
			case err != nil:
				return err
			case len(agents) == 0:
				fmt.Fprintln(out, "There is no agent to restore: none was lost or has crashed. agent-state list --all shows the closed ones.")
				return nil
			case forget:
				return forgetAll(out, agents)
			}
			results := make([]restored, len(agents))
			for i, agent := range agents {
				results[i].plan = restore.PlanFor(c.App, agent, keepPermissions)
				results[i].err = results[i].plan.Obstacle
			}
			if !dryRun {
				reopenAll(server, results)
			}
			return printRestored(out, results, server.PID == 0)
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show each agent and its command, and start none")
	command.Flags().BoolVar(&keepPermissions, "keep-permissions", false, "repeat the flags that lift permission checks")
	command.Flags().BoolVar(&forget, "forget", false, "forget the agents, and start none")
	command.MarkFlagsMutuallyExclusive("dry-run", "forget")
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
	keys := map[string]bool{}
	for _, target := range targets {
		found := restore.Find(ended, target)
		if len(found) == 0 {
			return server, nil, fmt.Errorf("no agent that has ended has the name or the session id %q; agent-state list --all shows them", target)
		}
		for _, agent := range found {
			keys[agent.Key] = true
		}
	}
	return server, slices.DeleteFunc(ended, func(agent saved.Agent) bool { return !keys[agent.Key] }), nil
}

func forgetAll(out io.Writer, agents []saved.Agent) error {
	for _, agent := range agents {
		if err := agent.Forget(); err != nil {
			return err
		}
		fmt.Fprintf(out, "Forgot %s.\n", nameAndKind(agent))
	}
	return nil
}

// restored is how it went for one agent. With neither a pane nor an error, it has not been tried.
type restored struct {
	plan restore.Plan
	pane string
	err  error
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
		_, heldBack := errors.AsType[restore.HeldBack](result.err)
		switch {
		case errors.Is(result.err, restore.ErrOpen):
			fmt.Fprintf(out, "%s is open already.\n", who)
			continue
		case heldBack:
			fmt.Fprintf(out, "Held back %s: %v.\n  To resume it by hand, add what is missing to: %s\n", who, result.err, plan.Command())
			failure = exitCode(1)
		case result.err != nil:
			fmt.Fprintf(out, "Cannot reopen %s: %v.\n", who, result.err)
			failure = exitCode(1)
			continue
		case result.pane != "":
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
