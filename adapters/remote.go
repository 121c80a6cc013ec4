package adapters

import (
	"strings"
	"time"

	"tmux-agent-state/core"
)

const (
	// stillFor is longer than any working agent leaves both its title and its screen as they are.
	stillFor = 2500 * time.Millisecond
	// stalledFor is how long a link that has gone silent in mid-turn is waited for.
	stalledFor = time.Minute
	// footLines is the part of a screen that the patterns see, if the description does not say.
	footLines = 16
)

// remoteWatcher reads an agent behind a link. No process tells that it lives, and its title and its
// last frame outlast it. So its input box or a dialog must be whole, and work must keep something moving.
type remoteWatcher struct {
	watcher
	whole core.Pattern
	// moved is when the screen or the title last changed, and shown when the agent was last seen to be there.
	moved, shown core.UnixMicro
}

func (w *remoteWatcher) read(view core.View) core.Evidence {
	screen, pane, now := view.Screen(), view.Pane, view.Now
	first, recorded := w.previous == core.Screen{}, pane.Remote() && !pane.Crashed()
	titleMoved := !first && screen.Title != w.previous.Title
	if first && recorded {
		w.moved, w.shown = now, now
	} else if !first && screen != w.previous {
		w.moved = now
	}
	w.previous = screen

	foot := core.LastLines(screen.Unwrapped, max(w.lines, footLines))
	titled, asks := w.titles.Read(strings.TrimPrefix(screen.Title, core.MoshPrefix)), w.asks(screen.Text)
	evidence := core.Evidence{Claim: core.Claim{State: titled}, Cause: core.ByTitle, Tracked: true}
	if shown := max(w.screens.Read(foot), core.Idle); shown > titled && (titled == core.None || !w.titleFirst) {
		evidence.State, evidence.Cause = shown, core.ByScreen
	}
	if asks && pane.State != core.Idle { // an idle agent's list is a menu that the person opened
		evidence.State, evidence.Cause = core.Blocked, core.ByScreen
	}
	switch whole := asks || w.whole.Match(foot); {
	case whole, recorded && titleMoved && titled.Active():
		w.shown = now
	case w.shown.Within(stillFor, now):
		return core.Evidence{}
	default:
		return core.Evidence{Remote: core.Dead}
	}
	switch still := evidence.State == core.Working && !w.moved.Within(stillFor, now); {
	case still && w.moved.Within(stalledFor, now):
		return core.Evidence{Remote: core.Suspended}
	case still:
		return core.Evidence{Remote: core.Dead}
	case recorded && pane.State == core.None: // the turn resumes first, so that its end is news
		return core.Evidence{}
	case evidence.Ends(pane):
		evidence.Claim, _ = w.turnEnd(screen.Text)
	}
	return evidence
}
