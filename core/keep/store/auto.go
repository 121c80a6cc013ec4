package store

import (
	"context"
	"errors"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// The options of auto-continue. Its text may be long and private, so it has an option of its own, which no
// query of the panes reads. There it is never on disk, and ends with its pane.
const (
	AutoOption      = "@agent_auto"
	autoOrderOption = "@agent_auto_order"
	autoStateOption = "@agent_auto_state"
	autoTextOption  = "@agent_auto_text"
)

// StartAuto switches auto-continue on afresh.
func StartAuto(ctx context.Context, server tmux.Server, pane string, order core.AutoOrder, text string) error {
	line := tmux.Line(
		tmux.SetOnPane(pane, autoTextOption, core.Pack(text)),
		SetAutoOrder(pane, order),
		SetAutoState(pane, core.AutoState{}),
		tmux.SwitchOnPane(pane, AutoOption, true),
		SetMark(pane),
	)
	_, err := server.Source(ctx, line+"\n") // the text may be too long for an argument
	return err
}

// StopAuto switches auto-continue off, and forgets its text.
func StopAuto(pane string) []tmux.Command {
	var line []tmux.Command
	for _, option := range []string{AutoOption, autoOrderOption, autoStateOption, autoTextOption} {
		line = append(line, tmux.SetOnPane(pane, option, ""))
	}
	return append(line, SetMark(pane))
}

// RequireAutoOrder ends its line if the person has switched auto-continue since the pane was read.
func RequireAutoOrder(pane core.Pane) tmux.Command {
	stored := ""
	if pane.AutoOrder != (core.AutoOrder{}) {
		stored = core.Pack(pane.AutoOrder)
	}
	return tmux.Require(pane.ID, tmux.Equals(autoOrderOption, stored))
}

// SetAutoOrder stores what auto-continue was switched on for.
func SetAutoOrder(pane string, order core.AutoOrder) tmux.Command {
	return tmux.SetOnPane(pane, autoOrderOption, core.Pack(order))
}

// SetAutoState stores what auto-continue remembers of a pane. With the zero state it starts afresh.
func SetAutoState(pane string, state core.AutoState) tmux.Command {
	if state == (core.AutoState{}) {
		return tmux.SetOnPane(pane, autoStateOption, "")
	}
	return tmux.SetOnPane(pane, autoStateOption, core.Pack(state))
}

// AutoText returns the text that StartAuto was given.
func AutoText(ctx context.Context, server tmux.Server, pane string) (string, error) {
	printed, err := server.Run(ctx, tmux.Command{"show-options", "-pqv", "-t", pane, autoTextOption})
	text := core.Unpack[string](strings.TrimSpace(printed))
	if err == nil && text == "" {
		return "", errors.New("its text is lost; switch it on again")
	}
	return text, err
}
