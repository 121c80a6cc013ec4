// Package input types into an agent from outside its pane. When in doubt it types nothing.
package input

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/tmux"
)

// Target is an agent's pane.
type Target struct {
	Server tmux.Server
	ID     string
	Agents core.Registry
}

// obstacle is a format that says why a key would not reach just the program in a pane, or is empty.
const obstacle = "#{?pane_in_mode,the pane is in copy mode or a menu," +
	"#{?pane_input_off,the pane's input is off," +
	"#{?#{&&:#{pane_synchronized},#{!=:#{window_panes},1}},synchronize-panes would send the key to other panes too,}}}"

type captureRow struct {
	ShownHash   string `tmux:"@agent_listed"`
	CursorX     int    `tmux:"cursor_x"`
	CursorY     int    `tmux:"cursor_y"`
	CursorShown bool   `tmux:"cursor_flag"`
}

// capture is a pane and its screen at one moment.
type capture struct {
	core.Pane
	captureRow
	// screen has the colours too.
	screen string
}

func (t Target) capture(ctx context.Context) (capture, error) {
	snapshot, err := store.Read(ctx, t.Server, t.ID, tmux.Print[captureRow](t.ID), tmux.Command{"capture-pane", "-p", "-e", "-t", t.ID})
	pane, _ := snapshot.Pane(t.ID)
	return capture{pane, tmux.Row[captureRow](snapshot.Printed), tmux.AfterRows(snapshot.Printed)}, err
}

// press sends a key to the program in the pane, unless it would go somewhere else.
func (t Target) press(ctx context.Context, key string) error {
	return t.guarded(ctx, "1", "", nil, tmux.Command{"send-keys", "-t", t.ID, key})
}

// pressIn is press for a key that must not reach the agent in another state than the one it was seen in.
func (t Target) pressIn(ctx context.Context, state core.State, key string) error {
	return t.guarded(ctx, tmux.Equals("@agent_state", state.String()), "", nil, tmux.Command{"send-keys", "-t", t.ID, key})
}

// paste pastes text as a terminal would, if the agent is still in a state. Its buffer has a name, so that it pushes out none of the user's.
func (t Target) paste(ctx context.Context, state core.State, text string) error {
	buffer := "agent-state-" + tmux.Nonce + t.ID
	err := t.guarded(ctx, tmux.Equals("@agent_state", state.String()), text, []tmux.Command{{"load-buffer", "-b", buffer, "-"}}, tmux.Command{"paste-buffer", "-dp", "-b", buffer, "-t", t.ID})
	if err != nil {
		_ = t.Server.Exec(ctx, tmux.Command{"delete-buffer", "-b", buffer})
	}
	return err
}

// guarded runs the first commands, and then the one that types, if in that same step there is no obstacle and the condition holds.
func (t Target) guarded(ctx context.Context, condition, stdin string, first []tmux.Command, types tmux.Command) error {
	why := "#{?" + obstacle + "," + obstacle + ",#{?#{==:" + condition + ",1},,the agent's state has changed}}"
	printed, err := t.Server.RunWith(ctx, stdin, append(first, tmux.Command{"display-message", "-p", "-t", t.ID, why}, tmux.Require(t.ID, "#{==:"+why+",}"), types)...)
	if reason, _, _ := strings.Cut(printed, "\n"); reason != "" {
		return errors.New(reason)
	}
	return err
}

// lock makes those who type into one pane take turns: of two at once, the second's key would land on whatever follows.
func (t Target) lock(ctx context.Context) (*os.File, error) {
	lock, err := rundir.Lock(ctx, t.Server, t.ID)
	if err != nil {
		return nil, fmt.Errorf("wait for another program that types into the pane: %w", err)
	}
	return lock, nil
}

// unreachable says why no key would reach a pane's agent.
func (t Target) unreachable(seen capture) error {
	pane, whole := seen.Pane, t.Agents.Of(seen.Pane).IsWhole
	_, _, inNeovim := proc.Neovim(pane)
	switch status := proc.OwnerStatus(pane); {
	case status == core.Suspended:
		return errors.New("the agent is suspended")
	case status == core.Dead || pane.State() == core.None || pane.Dead:
		return ErrGone
	case inNeovim:
		return errors.New("the agent runs inside Neovim, which would get the keys")
	case pane.Reporter == core.FromRelay:
		return errors.New("the agent runs in a tmux inside the pane, which may be showing another window")
	case pane.Remote() && (whole == nil || !whole(seen.screen)): // no process tells that it has died
		return errors.New("neither its input box nor a dialog is whole on the screen, so the keys might go to a shell")
	}
	return nil
}
