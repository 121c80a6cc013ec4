package gemini

import (
	"regexp"
	"strings"
	"sync"

	"tmux-agent-state/core"
)

const (
	workingTitle = "^(✦|⏲) "
	blockedTitle = "^✋ "
	idleTitle    = "^◇ "
)

var (
	titlePatterns = sync.OnceValue(func() core.StatePatterns {
		return core.StatePatterns{
			core.Blocked: regexp.MustCompile(blockedTitle),
			core.Working: regexp.MustCompile(workingTitle),
			core.Idle:    regexp.MustCompile(idleTitle),
		}
	})
	// The status row has a spinner or a hint to cancel, unless the notice of a hook covers it.
	busyRow       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ ?[⠀-⣿] |\(\S+ to cancel\b`) })
	covered       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)Executing Hook|^\? for shortcuts`) })
	inputBox      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Type your message`) })
	startQuestion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(Do you (trust|want to connect)|(\? )?Get started)`)
	})
	// turnMarks begin a prompt, an answer, and the notices with which a turn can end.
	turnMarks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^( > \S|✦ |ℹ Request cancelled|✕ |⚠ .*(blocked|stopped))`)
	})
)

func watch(core.Process, core.Getenv) func(core.View) core.Evidence {
	return func(view core.View) core.Evidence {
		state := titlePatterns().Read(view.Pane.Title)
		evidence := core.Evidence{Cause: core.ByTitle, Tracked: state != core.None}
		if state == core.None && !view.Pane.Tracked { // it is hidden, or does not reach tmux, as in an editor's terminal
			state, evidence.Cause = readScreen(view.Screen().Text, view.Pane), core.ByScreen
		}
		evidence.State = state
		if state == core.Idle && view.Pane.State == core.Working {
			evidence.Quiet = strings.Contains(lastMark(view.Screen().Text), "cancelled")
		}
		return evidence
	}
}

// lastMark passes over the input box, which looks like a prompt.
func lastMark(screen string) string {
	if box := strings.LastIndex(screen, "\n > "); box >= 0 {
		screen = screen[:box]
	}
	return core.LastMatch(screen, turnMarks())
}

func readScreen(screen string, pane core.Pane) core.State {
	const footerLines = 16
	footer, mark := core.LastLines(screen, footerLines), lastMark(screen)
	_, asks := dialog(screen)
	switch {
	case asks && (pane.State.Active() || pane.State == core.None) || strings.Contains(footer, "1. Allow once"):
		return core.Blocked
	case busyRow().MatchString(footer):
		return core.Working
	case mark != "" && !strings.HasPrefix(mark, " >") && !strings.HasPrefix(mark, "✦"):
		return core.Idle
	case !inputBox().MatchString(footer):
		return core.None
	case pane.HookActive:
		return core.Working
	case covered().MatchString(footer):
		return core.None
	}
	return core.Idle
}
