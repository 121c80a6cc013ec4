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
	// startDelay outlasts the moment for which the spinner may turn when a session starts.
	startDelay = 500 * time.Millisecond
	// menuDelay is how long after a turn the plan menu may still appear.
	menuDelay = 1500 * time.Millisecond
	planMenu  = "Implement this plan?"
	// sideChat is the prompt of the column that /side opens. The title is then about that, and not about the turn beside it.
	sideChat = "│› "
)

var (
	busyRow       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)\S+ to interrupt|^(. )?Working \(\d`) })
	inputBox      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^›( \D|$)|\? for shortcuts`) })
	startQuestion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\btrust|need review|update available|sign in|working directory`)
	})
	// turnMarks begin a prompt and an answer, and tell how a turn ended.
	turnMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(■ .*\n?.*|• |› |.*Worked for )`) })
	// The agent's own words may quote the menu, but not with the mark on an option.
	markedOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^› \d\. `) })
)

func watch(process core.Process, getenv core.Getenv) func(core.View) core.Evidence {
	var starting core.Debounce
	log := rolloutReader{home: sync.OnceValue(func() string { return home(getenv) })}
	asking, resumes := false, slices.Contains(process.Args, "resume") || slices.Contains(process.Args, "fork")
	return func(view core.View) core.Evidence {
		pane := view.Pane
		state := titlePatterns().Read(pane.Title)
		begun := state == core.Working && !pane.State.Active() && pane.Last.State != core.Working
		if starting.Pending(begun && (resumes && !pane.Tracked || unnamed(pane.Title) && unnamed(view.Screen().Title)), startDelay, view.Now) {
			return core.Evidence{Settling: true}
		}
		evidence := core.Evidence{Cause: core.ByTitle, Tracked: state == core.Working}
		asking = state == core.Blocked || asking && pane.State == core.Blocked
		switch {
		case state != core.None:
			evidence.State = state
		case pane.Tracked && pane.Title == "": // it empties the title as it quits
		case pane.Tracked && pane.State == core.Idle && !pane.Changed.Within(menuDelay, view.Now):
			evidence.State = core.Idle
		default:
			evidence.Claim, evidence.Cause = readScreen(view.Screen().Text, pane, asking, log.turn), core.ByScreen
		}
		return evidence
	}
}

func unnamed(title string) bool {
	thread, _ := titleItems(title)
	return thread == ""
}

// readScreen is for a plain title. That means idle only in a pane that has shown a spinner, since the spinner can be turned off.
func readScreen(screen string, pane core.Pane, wasAsking bool, logged func(core.Pane) core.State) core.Claim {
	const menuLines = 12
	if menu := core.LastLines(screen, menuLines); strings.Contains(menu, planMenu) && markedOption().MatchString(menu) {
		return core.Claim{State: core.Blocked, Message: planMenu}
	}
	mark := core.LastMatch(aboveInput(screen), turnMarks())
	finished := strings.Contains(mark, "Worked for ")
	ended := finished || strings.HasPrefix(mark, "■")
	if strings.Contains(screen, sideChat) && pane.State == core.Working && !ended {
		return core.Claim{State: core.Working}
	}
	state := core.Idle
	if !pane.Tracked {
		state = withoutSpinner(screen, pane, ended, wasAsking, logged)
	}
	interrupted := strings.Contains(mark, "interrupted")
	// The spinner also turns at start-up, when the banner shows and the only prompt is the empty one.
	starting := strings.Contains(screen, ">_ OpenAI Codex") && strings.Count(screen, "\n› ") <= 1 && !finished
	return core.Claim{State: state, Quiet: state == core.Idle && (interrupted || starting)}
}

// withoutSpinner never ends a turn for the lack of a phrase while a hook or the rollout says that it runs.
func withoutSpinner(screen string, pane core.Pane, ended, wasAsking bool, logged func(core.Pane) core.State) core.State {
	const footerLines = 14
	footer := core.LastLines(screen, footerLines)
	_, asks := readDialog(screen)
	switch {
	case asks || strings.Contains(footer, "to confirm or ") && markedOption().MatchString(footer):
		return core.Blocked
	case busyRow().MatchString(footer):
		return core.Working
	case !wasAsking && !inputBox().MatchString(footer) && !ended: // a title that has stopped asking stands for the box
		return core.None
	case ended || !pane.State.Active():
		return core.Idle
	}
	if state := logged(pane); state != core.None {
		return state
	}
	if pane.HookActive {
		return core.Working
	}
	return core.Idle
}

// aboveInput cuts off the input box, which begins like a prompt.
func aboveInput(screen string) string {
	if box := strings.LastIndex(screen, "\n›"); box >= 0 {
		return screen[:box]
	}
	return screen
}
