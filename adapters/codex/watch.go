package codex

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-agent-state/core"
)

const (
	// screenLags is how long after the title the screen may show how a turn ended.
	screenLags = 120 * time.Millisecond
	// startTakes outlasts the moment for which the spinner may turn when a session starts.
	startTakes = 500 * time.Millisecond
	// menuLags is how long after a turn the plan menu may still appear.
	menuLags = 1500 * time.Millisecond
	planMenu = "Implement this plan?"
	// sideChat is the prompt of the column that /side opens. The title is then about that, and not about the turn beside it.
	sideChat = "│› "
)

var (
	footerSigns = sync.OnceValue(func() core.Signs {
		return core.Signs{
			core.Blocked: regexp.MustCompile(`to confirm or esc to cancel|enter to submit (answer|all)`),
			core.Working: regexp.MustCompile(`esc to interrupt`),
			core.Idle:    regexp.MustCompile(`\? for shortcuts`),
		}
	})
	turnMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(■ .*\n?.*|• |.*Worked for )`) })
	// The agent's own words may quote the menu, but not with the mark on an option.
	markedOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^› \d\. `) })
)

func watch(process core.Process, _ core.Getenv) func(core.View) core.Evidence {
	var starting, ending core.Pause
	asking, resumes := false, slices.Contains(process.Args, "resume") || slices.Contains(process.Args, "fork")
	return func(view core.View) core.Evidence {
		pane := view.Pane
		state := titleSigns().Read(pane.Title)
		begun := state == core.Working && !pane.State.Active() && pane.Last.State != core.Working
		if starting.Holds(begun && (resumes && !pane.Titled || unnamed(pane.Title) && unnamed(view.Screen().Title)), startTakes, view.Now) {
			return core.Evidence{Settling: true}
		}
		evidence := core.Evidence{Source: "the title", Titled: state == core.Working}
		asking = state == core.Blocked || asking && pane.State == core.Blocked
		switch {
		case state != core.None:
			evidence.State = state
		case pane.Titled && pane.Title == "": // it empties the title as it quits
		case pane.Titled && pane.State == core.Idle && !pane.Changed.Within(menuLags, view.Now):
			evidence.State = core.Idle
		default:
			evidence.Claim, evidence.Source = readScreen(view.Screen().Text, pane, asking), "the title and the screen"
		}
		if ending.Holds(evidence.State == core.Idle && pane.State.Active(), screenLags, view.Now) {
			return core.Evidence{Settling: true}
		}
		return evidence
	}
}

func unnamed(title string) bool {
	thread, _ := titleItems(title)
	return thread == ""
}

// readScreen is for a plain title. That means idle only in a pane that has shown a spinner, since the spinner can be turned off.
func readScreen(screen string, pane core.Pane, wasAsking bool) core.Claim {
	const menuLines, footerLines = 12, 14
	if menu := core.LastLines(screen, menuLines); strings.Contains(menu, planMenu) && markedOption().MatchString(menu) {
		return core.Claim{State: core.Blocked, Message: planMenu}
	}
	mark := core.LastMatch(screen, turnMarks())
	finished := strings.Contains(mark, "Worked for ")
	if strings.Contains(screen, sideChat) && pane.State == core.Working && !finished && !strings.HasPrefix(mark, "■") {
		return core.Claim{State: core.Working}
	}
	state := core.Idle
	if !pane.Titled {
		state = footerSigns().Read(core.LastLines(screen, footerLines))
	}
	if state == core.None && wasAsking { // the title has stopped asking, so the dialog is gone
		state = core.Idle
		if pane.Last.State.Active() {
			state = core.Working
		}
	}
	interrupted := strings.Contains(mark, "interrupted")
	// The spinner also turns at start-up, when the banner shows and the only prompt is the empty one.
	starting := strings.Contains(screen, ">_ OpenAI Codex") && strings.Count(screen, "\n› ") <= 1 && !finished
	return core.Claim{State: state, Quiet: state == core.Idle && (interrupted || starting)}
}
