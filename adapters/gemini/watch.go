package gemini

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"tmux-agent-state/core"
)

const (
	workingTitle = "^(✦|⏲) "
	blockedTitle = "^✋ "
	idleTitle    = "^◇ "
	// screenLags is how long after the title the screen may show that a turn was cancelled.
	screenLags = 120 * time.Millisecond
)

var (
	titleSigns = sync.OnceValue(func() core.Signs {
		return core.Signs{
			core.Blocked: regexp.MustCompile(blockedTitle),
			core.Working: regexp.MustCompile(workingTitle),
			core.Idle:    regexp.MustCompile(idleTitle),
		}
	})
	// screenSigns stand in where the title does not reach tmux, as in an editor's terminal.
	screenSigns = sync.OnceValue(func() core.Signs {
		return core.Signs{
			core.Blocked: regexp.MustCompile(`1\. Allow once|Enter to select`),
			core.Working: regexp.MustCompile(`esc to cancel`),
			core.Idle:    regexp.MustCompile(`Type your message`),
		}
	})
	turnMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(ℹ Request cancelled|✦ |✕ )`) })
)

func watch(core.Process, core.Getenv) func(core.View) core.Evidence {
	var ending core.Pause
	return func(view core.View) core.Evidence {
		state := titleSigns().Read(view.Pane.Title)
		evidence := core.Evidence{Source: "the title", Titled: state != core.None}
		if state == core.None && !view.Pane.Titled {
			state, evidence.Source = readScreen(view.Screen().Text), "the screen"
		}
		ended := state == core.Idle && view.Pane.State == core.Working
		if evidence.Settling = ending.Holds(ended, screenLags, view.Now); !evidence.Settling {
			evidence.State = state
			evidence.Quiet = ended && strings.Contains(core.LastMatch(view.Screen().Text, turnMarks()), "cancelled")
		}
		return evidence
	}
}

func readScreen(screen string) core.State {
	const footerLines = 16
	footer := core.LastLines(screen, footerLines)
	if state := screenSigns().Read(footer); state != core.Idle || !strings.Contains(footer, "Executing Hook") {
		return state
	}
	return core.None // any hook's notice takes the place of the row that tells working from idle
}
