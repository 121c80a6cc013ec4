// Package input types into an agent from outside its pane. When in doubt it types nothing.
package input

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/rundir"
	"tmux-agent-state/core/store"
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
	ShownHash string `tmux:"@agent_listed"`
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
	printed, err := t.Server.Run(ctx, tmux.Command{"display-message", "-p", "-t", t.ID, obstacle},
		tmux.Require(t.ID, "#{==:"+obstacle+",}"), tmux.Command{"send-keys", "-t", t.ID, key})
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
