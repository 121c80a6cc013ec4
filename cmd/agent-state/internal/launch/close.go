package launch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/cmd/agent-state/internal/shellpane"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/shell"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

const (
	// CloseLimit is a time that is enough for Close.
	CloseLimit = time.Minute
	// endsIn is how long an agent may take to end, and settlesIn how long its launcher, its shell or the heartbeat to follow.
	endsIn    = 15 * time.Second
	settlesIn = 3 * time.Second
)

// Closed is an agent that Close has ended.
type Closed struct {
	// Restore is the command that brings it back.
	Restore string
	// PaneClosed is false if its pane holds something else, or is the last of its session.
	PaneClosed bool
}

// Close ends the agent that the person was shown, unless something would be lost. The error then says why, and what to do.
func Close(ctx context.Context, agents roster.Roster, shown core.Pane) (Closed, error) {
	if err := unfitToClose(ctx, agents, shown); err != nil {
		return Closed{}, err
	}
	plan, err := planReturn(ctx, agents, shown)
	if err != nil {
		return Closed{}, fmt.Errorf("it could not be restored: %w; to end it all the same, quit it in its pane", err)
	}
	checked := false
	err = agents.Target(shown).WhileAtRest(ctx, shown, func(now core.Pane) error {
		checked = true
		if now.Turn != shown.Turn || now.Conversation.ID != shown.Conversation.ID {
			return errors.New("it has been used in the meantime; look at it, and close it again")
		}
		return end(ctx, now.Owner)
	})
	if err != nil && !checked {
		err = fmt.Errorf("%w; to look, run: agent-state focus %s", err, shown.ID)
	}
	if err != nil {
		return Closed{}, err
	}
	closed := Closed{Restore: restoreCommand(agents, plan), PaneClosed: closePane(ctx, agents.Server, shown)}
	_ = stream.Send(agents.Server, stream.Call{Kind: stream.Reread})
	shellpane.Await(ctx, settlesIn, func() bool { // until then the heartbeat would write over our note
		stored, err := saved.Read(plan.Key)
		return err != nil || stored.Ended != 0
	})
	_ = saved.NoteClosed(ctx, plan.Key) // the heartbeat comes to the same result, later
	return closed, nil
}

func unfitToClose(ctx context.Context, agents roster.Roster, pane core.Pane) error {
	switch {
	case pane.Crashed():
		return errors.New("it has crashed, so there is nothing to close; agent-state restore reopens it")
	case pane.State() == core.Working:
		return fmt.Errorf("it is working; wait for it, or run: agent-state interrupt %s", pane.ID)
	case pane.Phase == core.PhaseDialog:
		return fmt.Errorf("it waits for an answer in the middle of a turn; to give one, run: agent-state reply %s", pane.ID)
	case agents.Details([]core.Pane{pane})[pane.ID].ShellRuns || keepsShell(ctx, pane):
		return errors.New("a shell that it started still runs; wait for that, or stop it in the agent")
	}
	if helper, found := spawnedBy(agents, pane); found {
		return fmt.Errorf("an agent that it started still runs in %s; have it shut that one down first", helper.ID)
	}
	return nil
}

// keepsShell reports whether an agent has a shell run a command, and for longer than a hook or a status line takes.
func keepsShell(ctx context.Context, pane core.Pane) bool {
	if pane.Owner.PID == 0 || pane.Remote() {
		return false
	}
	tree := proc.ReadTree()
	shells := slices.DeleteFunc(slices.Clone(tree[pane.Owner.PID]), func(child core.Process) bool {
		child.Args = proc.Args(child.PID)
		return !child.IsShell() || len(tree[child.PID]) == 0
	})
	return !shellpane.Await(ctx, settlesIn, func() bool {
		return !slices.ContainsFunc(shells, func(child core.Process) bool { return proc.Alive(child.PID) })
	})
}

// spawnedBy finds an agent that this one has started in another pane, and whose command line names its conversation.
func spawnedBy(agents roster.Roster, pane core.Pane) (core.Pane, bool) {
	flag, id := agents.Adapter(pane).SpawnFlag, pane.Conversation.ID
	for _, other := range agents.Agents {
		if flag == "" || id == "" || other.ID == pane.ID {
			continue
		}
		if line := strings.Join(proc.Args(other.Owner.PID), " "); strings.Contains(line, flag) && strings.Contains(line, id) {
			return other, true
		}
	}
	return core.Pane{}, false
}

// planReturn returns how restore would bring an agent back, or why it would not.
func planReturn(ctx context.Context, agents roster.Roster, pane core.Pane) (restore.Plan, error) {
	switch {
	case pane.Remote():
		return restore.Plan{}, errors.New("it does not run on this machine")
	case agents.Adapter(pane).Restore.Resume == "" || pane.Reporter == core.FromScript || pane.Headless:
		return restore.Plan{}, fmt.Errorf("agent-state does not know how to resume %s", pane.Who())
	}
	server, _, err := restore.Ended(ctx, agents.Server) // for the server's folders
	if err != nil {
		return restore.Plan{}, err
	}
	var stored saved.Agent
	kept := shellpane.Await(ctx, settlesIn, func() (found bool) {
		stored, found = saved.Running(saved.Identify(server), pane.Owner)
		current := pane.Conversation.ID == "" || pane.Conversation.ID == stored.SessionID
		return found && current && (stored.Prompted || pane.Conversation.Task() == "")
	})
	if !kept {
		return restore.Plan{}, errors.New("its launch is not stored")
	}
	plan := restore.PlanFor(agents.App, stored, true)
	if plan.Obstacle != nil {
		return plan, plan.Obstacle
	}
	return plan, differsInNewShell(ctx, server, plan)
}

// differsInNewShell starts a shell only if the server's own variables are not those of the launch.
func differsInNewShell(ctx context.Context, server tmux.Server, plan restore.Plan) error {
	confinement := proc.Confinement(server.PID, server.PID)
	env, err := shellpane.Environ(ctx, server)
	if err != nil || plan.Differences(env, confinement) == nil {
		return err
	}
	printed, err := shellpane.Ask(ctx, server, plan.Dir, "echo; env")
	if printed == "" {
		return errors.Join(plan.Differences(env, confinement), err)
	}
	return plan.Differences(strings.Split(printed, "\n"), confinement)
}

func restoreCommand(agents roster.Roster, plan restore.Plan) string {
	target := plan.Name()
	if plan.Label == "" && plan.Prompted { // others may have the folder's name too
		target = plan.SessionID
	}
	command := "agent-state restore " + shell.Quote(core.SanitizeLine(target))
	if restore.PlanFor(agents.App, plan.Agent, false).Obstacle != nil {
		command += " --keep-permissions"
	}
	return command
}

// end asks a process to end, so that it can save its conversation and stop what it has started. It is never forced.
func end(ctx context.Context, process core.ProcessID) error {
	gone := func() bool {
		_, alive := proc.Reread(process)
		return !alive
	}
	if gone() {
		return nil
	}
	if err := syscall.Kill(process.PID, syscall.SIGTERM); err != nil {
		return fmt.Errorf("ask it to end: %w", err)
	}
	if !shellpane.Await(ctx, endsIn, gone) {
		return errors.New("it was asked to end, but still runs; quit it in its pane")
	}
	return nil
}

// closePane reports whether the pane has gone. Closing a session's last pane would detach the person, or end the server.
func closePane(ctx context.Context, server tmux.Server, pane core.Pane) bool {
	looks := 0
	empty := shellpane.Await(ctx, settlesIn, func() bool { // twice, since the shell may go on to another command
		looks++
		if proc.Alive(pane.PID) && !shellpane.Idle(pane.PID) {
			looks = 0
		}
		return looks == 2
	})
	if empty {
		notLast := "#{!=:#{session_windows}/#{window_panes},1/1}"
		same := tmux.Equals("pane_pid", strconv.Itoa(pane.PID))
		_ = server.Exec(ctx, tmux.Require(pane.ID, "#{&&:"+same+","+notLast+"}"), tmux.Command{"kill-pane", "-t", pane.ID})
	}
	return server.Exec(ctx, tmux.Require(pane.ID, "1")) != nil
}
