// Package restore starts agents that have ended, each in its own conversation and as it was launched.
//
// Only an agent's new shell knows the variables and the confinement that the agent would get. So restore types a call
// of Exec into that shell, which compares them with the launch and then becomes the agent.
package restore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/cmd/agent-state/internal/shellpane"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/shell"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

const (
	// patience is how long an old process is given to end, and a shell to start.
	patience = 15 * time.Second
	// An agent that does not know the session, or a flag, ends soon. So it has started once it has been listed
	// for listedFor, or has run for runningFor: not every agent reports before its first prompt.
	listedFor  = 2 * time.Second
	runningFor = 12 * time.Second
)

// ErrOpen means that the agent has come back in the meantime.
var ErrOpen = errors.New("it is open already")

// Ended returns the agents that have ended on a server's socket, and the server, which has no pid if none runs there.
// It makes this program use the server's folders, as the heartbeat does.
func Ended(ctx context.Context, server tmux.Server) (tmux.Server, []saved.Agent, error) {
	snapshot, err := store.Read(ctx, server, "", tmux.ShowEnvironment()...)
	if _, gone := errors.AsType[tmux.GoneError](err); gone {
		snapshot = store.Snapshot{Server: tmux.Server{Socket: cmp.Or(server.Socket, tmux.DefaultSocket())}}
	} else if err != nil {
		return server, nil, err
	}
	snapshot.AdoptFolders()
	current := saved.Identify(snapshot.Server)
	saved.Tidy(current)
	return snapshot.Server, slices.DeleteFunc(saved.Ended(current), func(agent saved.Agent) bool {
		return slices.ContainsFunc(snapshot.Panes, func(pane core.Pane) bool {
			return agent.SessionID != "" && pane.Conversation.ID == agent.SessionID && pane.Agent == agent.Agent && !pane.Crashed()
		})
	}), nil
}

// Find returns the agents that a target names: by its session's id, or else all the lost and crashed ones of that name,
// or else the last of that name to be closed.
func Find(ended []saved.Agent, target string) []saved.Agent {
	if at := slices.IndexFunc(ended, func(agent saved.Agent) bool { return agent.SessionID == target && target != "" }); at >= 0 {
		return ended[at : at+1]
	}
	named := slices.DeleteFunc(slices.Clone(ended), func(agent saved.Agent) bool { return agent.Name() != target })
	if due := saved.Due(named); len(due) > 0 {
		return due
	}
	return named[:min(1, len(named))]
}

// Start is an agent that has been given a pane.
type Start struct {
	Plan
	place
}

// Begin gives an agent a pane, and starts the server if none runs. Call Type next.
func Begin(ctx context.Context, server tmux.Server, plan Plan) (*Start, error) {
	if plan.Obstacle != nil {
		return nil, plan.Obstacle
	}
	if !shellpane.Await(ctx, patience, func() bool { return !plan.Runs() }) {
		return nil, fmt.Errorf("it still runs, as process %d", plan.Process.PID)
	}
	lock, err := saved.Lock(ctx)
	if err != nil {
		return nil, fmt.Errorf("wait for another restore: %w", err)
	}
	defer lock.Close()
	server, ended, err := Ended(ctx, server)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(ended, func(other saved.Agent) bool { return other.Key == plan.Key }) {
		return nil, ErrOpen
	}
	if err := plan.Write(); err != nil { // on a full disk, fail before there is a window
		return nil, fmt.Errorf("its file cannot be written: %w", err)
	}
	start := &Start{Plan: plan}
	start.place, err = findPlace(ctx, server, plan.Agent)
	if err != nil {
		return nil, err
	}
	self, _ := proc.Read(os.Getpid())
	start.Reopening = saved.Reopening{Server: saved.Identify(start.server), Pane: start.Pane, Process: self.ProcessID}
	if err := start.Write(); err != nil {
		start.close(ctx)
		return nil, fmt.Errorf("its file cannot be written: %w", err)
	}
	return start, nil
}

// Type has the pane's shell start the agent. Call Await next. Several Starts may run side by side.
func (s *Start) Type(ctx context.Context) error {
	err := shellpane.AwaitPrompt(ctx, s.server, s.Pane, s.shell)
	switch {
	case errors.Is(err, shellpane.ErrNoShell):
		err = fmt.Errorf("%w; restore --dry-run shows what to run", err)
	case err != nil:
		err = fmt.Errorf("%w; answer that, and run restore again", err)
	default:
		err = s.typeCall(ctx)
	}
	return s.undoAfter(err)
}

// undoAfter lists the agent as it was again, if it has failed to start.
func (s *Start) undoAfter(err error) error {
	if err != nil {
		s.Reopening = saved.Reopening{}
		_ = s.Write() // it is listed again in any case, once this program has ended
	}
	return err
}

// Await returns once the agent was seen to start, or says why it has not.
func (s *Start) Await(ctx context.Context) error {
	if err := s.awaitAgent(ctx); err != nil {
		return s.undoAfter(err)
	}
	old, err := store.Read(ctx, s.server, s.Agent.Pane)
	if err == nil && s.Server == s.Reopening.Server && len(old.Panes) == 1 && old.Panes[0].Crashed() {
		_ = roster.Dismiss(ctx, s.server, old.Panes[0]) // else it would be listed twice
	}
	return nil
}

// typeCall types the call of Exec.
func (s *Start) typeCall(ctx context.Context) error {
	line := shell.Quote(s.app.Program("agent-state")) + " reopen " + shell.Quote(s.Key)
	if s.keepPermissions {
		line += " --keep-permissions"
	}
	return s.server.Exec(ctx, append([]tmux.Command{
		tmux.SetOnPane(s.Pane, store.LabelOption, s.Label),
		tmux.SwitchOnPane(s.Pane, store.MutedOption, s.Muted),
	}, shellpane.Enter(s.Pane, line)...)...)
}

func (s *Start) awaitAgent(ctx context.Context) error {
	var running, listed core.Debounce
	var gone bool
	inTime := shellpane.Await(ctx, saved.StartLimit, func() bool {
		stored, err := saved.Read(s.Key) // the heartbeat replaces this file once it has found the agent
		_, _, found := proc.ReadTree().Find(s.shell, core.Registry{s.kind})
		gone = !found && (err != nil || stored.Reopening.Started && !stored.Reopened())
		if found && running == (core.Debounce{}) { // tmux does not wake the heartbeat for a window that has a name
			_ = stream.Send(s.server, stream.Call{Kind: stream.Discover})
		}
		snapshot, _ := store.Read(ctx, s.server, s.Pane)
		pane, _ := snapshot.Pane(s.Pane)
		shows, now := found && pane.State() != core.None, core.At(s.app.Now())
		tooNew, justListed := running.Pending(found, runningFor, now), listed.Pending(shows, listedFor, now)
		return gone || found && !tooNew || shows && !justListed
	})
	switch stored, _ := saved.Read(s.Key); {
	case stored.Reopening.Refusal != "":
		s.close(ctx)
		return HeldBack(stored.Reopening.Refusal)
	case gone:
		return fmt.Errorf("it ended at once; its pane, %s, may show why", s.Pane)
	case !inTime:
		return fmt.Errorf("it was not seen to start; look at its pane, %s", s.Pane)
	}
	return nil
}
