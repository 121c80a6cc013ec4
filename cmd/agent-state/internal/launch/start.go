// Package launch starts an agent in a new window, and closes one so that it can be restored.
package launch

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/cmd/agent-state/internal/shellpane"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

const (
	// listedIn is how long an agent may take to get on the list.
	listedIn = time.Minute
	// quietFor is how long a shell must have run nothing for the agent to count as ended.
	quietFor = 4 * time.Second
)

// Started is how far a start has got.
type Started struct {
	// Pane has an ID once there is a window, and a record once the agent is on the list.
	Pane core.Pane
	// Sent is the prompt, once the agent has taken it.
	Sent input.Sent
}

// Start opens a window behind the person's, has their shell run the agent there, waits until that is ready, and gives it its prompt.
// If the request is refused, there is no pane and nothing has changed. A first question, such as whether to trust the folder,
// is left open: the error is then input.ErrDialog. Every error says what became of the prompt.
func Start(ctx context.Context, world app.App, request Request) (Started, error) {
	agents, err := roster.Read(ctx, world)
	if err != nil {
		return Started{}, err
	}
	request, err = request.checked(ctx, agents)
	if err != nil {
		return Started{}, err
	}
	var started Started
	started.Pane, err = run(ctx, agents, request)
	if started.Pane.ID == "" {
		return started, err
	}
	target := agents.Target(started.Pane)
	if err == nil {
		started.Pane, err = awaitReady(ctx, target, started.Pane)
	}
	if err == nil && request.Prompt != "" {
		started.Sent, err = target.Send(ctx, request.Prompt)
	}
	if err != nil && request.Prompt != "" && !errors.Is(err, input.ErrUnconfirmed) {
		err = fmt.Errorf("%w; the prompt was not given, so once the agent is ready, run: agent-state send %s TEXT", err, target.ID)
	}
	return started, err
}

// run returns the agent's pane once it is on the list, where its name is safe from another start.
func run(ctx context.Context, agents roster.Roster, request Request) (core.Pane, error) {
	if request.Name != "" {
		lock, err := rundir.Lock(ctx, agents.Server, fmt.Sprintf("new-%08x", crc32.ChecksumIEEE([]byte(request.Name))))
		if err != nil {
			return core.Pane{}, fmt.Errorf("wait for another agent of this name to start: %w", err)
		}
		defer lock.Close()
		if err := checkName(ctx, agents.App, request.Name); err != nil {
			return core.Pane{}, err
		}
	}
	pane, err := openWindow(ctx, agents.Server, request)
	if err != nil {
		return pane, err
	}
	if request.Opened != nil {
		request.Opened(pane.ID)
	}
	if err := shellpane.AwaitPrompt(ctx, agents.Server, pane.ID, pane.PID); err != nil {
		return pane, fmt.Errorf("%w; go there, and start %s yourself", orTimeout(ctx, err), request.Kind)
	}
	if err := agents.Server.Exec(ctx, shellpane.Enter(pane.ID, request.line())...); err != nil {
		return pane, orTimeout(ctx, err)
	}
	return awaitListed(ctx, agents, pane, agents.App.Agents.Find(request.Kind))
}

type windowRow struct {
	Pane    string `tmux:"pane_id"`
	Shell   int    `tmux:"pane_pid"`
	Session string `tmux:"session_id"`
}

func openWindow(ctx context.Context, server tmux.Server, request Request) (core.Pane, error) {
	create := tmux.Command{"new-window", "-d", "-c", tmux.Literal(request.Dir), "-P", "-F", tmux.Format[windowRow]()}
	if request.Beside != "" {
		printed, err := server.Run(ctx, tmux.Print[windowRow](request.Beside))
		if err != nil {
			return core.Pane{}, err
		}
		create = append(create, "-t", tmux.Row[windowRow](printed).Session+":")
	}
	printed, err := server.Run(ctx, create)
	if err != nil {
		return core.Pane{}, fmt.Errorf("open a window: %w", err)
	}
	row := tmux.Row[windowRow](printed)
	pane := core.Pane{ID: row.Pane, PID: row.Shell, Dir: request.Dir, Label: request.Name}
	if request.Name == "" {
		return pane, nil
	}
	return pane, server.Exec(ctx,
		tmux.SetOnPane(pane.ID, store.LabelOption, request.Name),
		tmux.Command{"rename-window", "-t", pane.ID, "--", tmux.Literal(request.Name)})
}

func awaitListed(ctx context.Context, agents roster.Roster, pane core.Pane, kind core.Agent) (core.Pane, error) {
	var quiet core.Debounce
	var listed, ended bool
	shellpane.Await(ctx, listedIn, func() bool {
		snapshot, _ := store.Read(ctx, agents.Server, pane.ID)
		if now, _ := snapshot.Pane(pane.ID); now.State() != core.None {
			pane, listed = now, true
			return true
		}
		_, _, found := proc.ReadTree().Find(pane.PID, core.Registry{kind})
		if found { // tmux does not wake the heartbeat for a window that has a name
			_ = stream.Send(agents.Server, stream.Call{Kind: stream.Discover})
		}
		nothingRuns := !found && (shellpane.Idle(pane.PID) || !proc.Alive(pane.PID))
		ended = !quiet.Pending(nothingRuns, quietFor, core.At(agents.App.Now())) && nothingRuns
		return ended
	})
	switch {
	case listed:
		return pane, nil
	case ended:
		return pane, fmt.Errorf("%w: %s ended at once, and its pane, %s, may show why", input.ErrGone, kind.Name, pane.ID)
	}
	return pane, orTimeout(ctx, fmt.Errorf("%s was not seen to start in %s; if it runs there, agent-state doctor says why", kind.Name, pane.ID))
}

// awaitReady returns the pane once its agent shows its input box or asks something.
func awaitReady(ctx context.Context, target input.Target, pane core.Pane) (core.Pane, error) {
	if target.Agents.Of(pane).Typing.Box != nil {
		if err := target.AwaitStart(ctx); err != nil {
			return pane, err
		}
	}
	seen, err := target.Capture(ctx)
	switch {
	case err != nil:
		return pane, orTimeout(ctx, err)
	case seen.State() == core.None:
		return pane, fmt.Errorf("%w: it ended at once, and its pane, %s, may show why", input.ErrGone, pane.ID)
	case seen.Phase.HasDialog():
		return seen.Pane, fmt.Errorf("%w, and only you may answer it", input.ErrDialog)
	}
	return seen.Pane, nil
}

func orTimeout(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
