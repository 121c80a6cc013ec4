// Package shellpane has the person's shell in a pane run a command, so that it gets what their start-up files set.
package shellpane

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// startsIn is how long a shell is given to start.
const startsIn = 15 * time.Second

// ErrNoShell means that a pane runs something else.
var ErrNoShell = errors.New("does not hold a shell that waits for a command")

// question is how a screen ends while a start-up file asks something, such as whether to update.
var question = core.NewPattern(`(?i)(\by(es)?/no?\b|any key|\w\?)\W*\z`)

// AwaitPrompt waits until a new pane's shell has drawn its prompt. Whatever we typed at a question would answer it.
func AwaitPrompt(ctx context.Context, server tmux.Server, pane string, shell int) error {
	var lastLine string
	Await(ctx, startsIn, func() bool {
		screen, err := server.Run(ctx, tmux.Command{"capture-pane", "-p", "-t", pane})
		lastLine = core.LastLines(screen, 1)
		return err != nil || lastLine != "" && !question.Match(lastLine) && Idle(shell)
	})
	switch {
	case question.Match(lastLine):
		return fmt.Errorf("the shell in its new pane, %s, asks %q", pane, core.SanitizeLine(lastLine))
	case !Idle(shell):
		return fmt.Errorf("its new pane, %s, %w", pane, ErrNoShell)
	}
	return nil
}

// Enter returns the commands that give a pane's shell a line. They paste it, since keys would go to every pane that is synchronized.
func Enter(pane, line string) []tmux.Command {
	buffer := "agent-state-" + tmux.Nonce + pane
	// The space keeps the line out of most histories. A question that takes any key gets it, and not the line's start.
	return []tmux.Command{{"set-buffer", "-b", buffer, " " + line + "\n"}, {"paste-buffer", "-d", "-b", buffer, "-t", pane}}
}

// Idle reports whether a process is a shell that runs nothing.
func Idle(shell int) bool {
	family := proc.ReadTree().Family(shell)
	return len(family) > 0 && !slices.ContainsFunc(family, func(member core.Process) bool { return member.Terminal && !member.IsShell() })
}

// Await polls until done, and reports whether that came in time.
func Await(ctx context.Context, limit time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for ; !done(); time.Sleep(200 * time.Millisecond) {
		if ctx.Err() != nil {
			return false
		}
	}
	return true
}
