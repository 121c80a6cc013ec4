package tmux

import (
	"context"
	"errors"
	"strings"

	"tmux-agent-state/core"
)

const listedOption = "@agent_listed"

// Closeup is a pane and its screen at one moment.
type Closeup struct {
	Pane core.Pane
	// Screen has the colours too.
	Screen string
	// Listed is what SetListed left on the pane.
	Listed string
}

// Closeup reads a pane and its screen in one step.
func (s Server) Closeup(ctx context.Context, pane string) (Closeup, error) {
	text, err := s.Run(ctx, append(query(pane),
		Command{"display-message", "-p", "-t", pane, "#{" + listedOption + "}"}, Command{"capture-pane", "-p", "-e", "-t", pane})...)
	if err != nil {
		return Closeup{}, err
	}
	panes, rest, _ := strings.Cut(text, queryEnd+"\n")
	var closeup Closeup
	closeup.Pane, _ = parse(panes).Pane(pane)
	closeup.Listed, closeup.Screen, _ = strings.Cut(rest, "\n")
	return closeup, nil
}

// SetListed notes on a pane which dialog the person was last shown.
func (s Server) SetListed(ctx context.Context, pane, mark string) error {
	return s.do(ctx, setOnPane(pane, listedOption, mark))
}

// Press sends a key to the program in a pane, unless it would go somewhere else.
func (s Server) Press(ctx context.Context, pane, key string) error {
	const obstacle = "#{?pane_in_mode,the pane is in copy mode or a menu," +
		"#{?pane_input_off,the pane's input is off," +
		"#{?#{&&:#{pane_synchronized},#{!=:#{window_panes},1}},synchronize-panes would send the key to other panes too,}}}"
	text, err := s.Run(ctx, Command{"if-shell", "-F", "-t", pane, obstacle,
		line(Command{"display-message", "-p", "-t", pane, obstacle}), line(Command{"send-keys", "-t", pane, key})})
	if text = strings.TrimSpace(text); err == nil && text != "" {
		return errors.New(text)
	}
	return err
}
