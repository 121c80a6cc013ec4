package adapters

import (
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
	isWhole func(screen string) bool
	// These are about the previous screen: the state that it shows, whether it has a dialog, and whether it is whole.
	onScreen    core.State
	asks, whole bool
	// moved is when the screen or the title last changed, and present when the agent was last seen to be there.
	moved, present core.UnixMicro
}

func (w *remoteWatcher) read(view core.View) core.Evidence {
	screen, pane, now := view.Screen(), view.Pane, view.Now
	first, recorded := w.previous == core.Screen{}, pane.Remote() && !pane.Crashed()
	titleMoved := !first && screen.Title != w.previous.Title
	if first && recorded {
		w.moved, w.present = now, now
	} else if !first && screen != w.previous {
		w.moved = now
	}
	w.take(screen)
	titled := w.titles.Read(screen.Title)
	switch {
	case w.whole, recorded && titleMoved && titled.Active():
		w.present = now
	case titleMoved && screen.Title == "", !w.present.Within(stillFor, now): // agents empty the title as they exit
		return core.Evidence{Remote: core.Dead}
	default:
		return core.Evidence{}
	}

	evidence := core.Evidence{Claim: core.Claim{State: titled}, Cause: core.ByTitle, Tracked: true}
	if w.asks && w.mayAsk(pane) {
		evidence.State, evidence.Cause = core.Blocked, core.ByScreen
	} else if w.onScreen > titled && (titled == core.None || !w.titleFirst) {
		evidence.State, evidence.Cause = w.onScreen, core.ByScreen
	}
	switch still := evidence.State == core.Working && !w.moved.Within(stillFor, now); {
	case still && (w.moved.Within(stalledFor, now) || pane.State == core.Working): // the machine may have slept
		return core.Evidence{Remote: core.Suspended}
	case still:
		return core.Evidence{Remote: core.Dead}
	case recorded && pane.State == core.None: // the turn resumes first, so that its end is news
		return core.Evidence{}
	case evidence.Ends(pane):
		evidence.Claim, _ = w.turnEnd(screen.Text)
	case evidence.State == core.Working && w.onScreen != core.Working && !pane.State.Active():
		if last, _ := w.turnEnd(screen.Text); last.Quiet { // no prompt has come since, so it is only starting up
			evidence.State = core.Idle
		}
	}
	evidence.TitleTells = titled == core.Working && evidence.State == core.Working
	return evidence
}

func (w *remoteWatcher) take(screen core.Screen) {
	if screen.Text != w.previous.Text {
		foot := core.LastLines(screen.Unwrapped, max(w.lines, footLines))
		w.onScreen, w.asks = max(w.screens.Read(foot), core.Idle), w.hasDialog(screen.Text)
		w.whole = w.isWhole(screen.Text)
	}
	w.previous = screen
}
