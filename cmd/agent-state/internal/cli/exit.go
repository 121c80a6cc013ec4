package cli

import (
	"context"
	"errors"
	"fmt"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
)

// The exit statuses, beside 0 and 1. Each means the same in every command.
const (
	exitBlocked     = 3
	exitFailed      = 4
	exitGone        = 5
	exitUnconfirmed = 6
	exitTimeout     = 124
)

const exitStatuses = `Exit status, in every command:
  0    it worked
  1    it was refused or went wrong, or the command was mistyped
  3    the agent waits at a dialog
  4    the turn failed, met a usage limit or was interrupted
  5    no agent fits the target, or the agent went while it was waited for
  6    the text was typed, but the agent was not seen to take it
  124  --timeout ran out`

// exitCode ends a command that has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

// unknownTarget is core.ErrUnknown in other words.
type unknownTarget struct{ error }

func (unknownTarget) Is(other error) bool { return other == core.ErrUnknown }

// statusOf returns the exit status for an error of any command.
func statusOf(err error) int {
	if errors.Is(err, core.ErrUnknown) {
		return exitGone
	}
	return 1
}

// turnStatusOf is statusOf for a command that gives a prompt or waits for a turn.
func turnStatusOf(err error) int {
	switch {
	case errors.Is(err, input.ErrUnconfirmed):
		return exitUnconfirmed
	case errors.Is(err, input.ErrDialog):
		return exitBlocked
	case errors.Is(err, input.ErrInterrupted), errors.Is(err, roster.ErrNotAnswered):
		return exitFailed
	case errors.Is(err, input.ErrGone):
		return exitGone
	case errors.Is(err, context.DeadlineExceeded):
		return exitTimeout
	}
	return statusOf(err)
}
