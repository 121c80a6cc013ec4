package box

import (
	"errors"
	"slices"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

var (
	stashed   = core.NewPattern(`  draft stashed\s*\z`)
	terminals = core.NewPattern(`\A\s*\d+ background terminals? running`)
)

// Unfinished says what the notes around an empty box tell of: a draft that was put away, or a command that still runs.
func Unfinished(capture core.Capture) error {
	const rowsAbove = 4 // further up is the conversation
	lines := menu.Lines(capture.Text)
	lines = lines[min(max(0, capture.CursorY-rowsAbove), len(lines)):]
	switch {
	case slices.ContainsFunc(lines, stashed.Match):
		return errors.New("it holds a draft that was stashed")
	case slices.ContainsFunc(lines, terminals.Match):
		return errors.New("a shell that it started still runs")
	}
	return nil
}
