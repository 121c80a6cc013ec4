package opencode

import (
	"strings"
	"time"

	"tmux-agent-state/core"
)

// leaveDelay is how long the start screen may stay after the plugin has told of the session that replaces it.
const leaveDelay = 2 * time.Second

// startScreen is its input box: with the hint that only it has, or away from the left edge.
var startScreen = core.NewPattern(`^ +┃ +Ask anything(…|\.\.\.)|^ {6,}╹▀`)

// annotator is the type of core.Agent.Annotate's result.
type annotator = func(core.View, core.Evidence) core.Evidence

// withStartScreen makes the evidence say when the agent shows no conversation, as after /new. No event tells of that.
func withStartScreen(title core.Pattern, annotate annotator) annotator {
	conversed := false // the start screen also shows while a session is being resumed
	return func(view core.View, evidence core.Evidence) core.Evidence {
		pane := view.Pane
		ours, named := title.Match(pane.Title), strings.Contains(pane.Title, " | ")
		conversed = conversed || ours && named || pane.State == core.Working
		if !conversed || !ours || named || pane.State != core.Idle || pane.Last.At.Within(leaveDelay, view.Now) {
			return annotate(view, evidence)
		}
		evidence.TitleTells = evidence.State == core.None && pane.Reported() // this look at the screen calls for no more
		if !startScreen.Match(view.Screen().Text) {                          // a session that has no title yet
			return annotate(view, evidence)
		}
		evidence.Conversation = core.Conversation{ID: core.NoConversation}
		return evidence
	}
}
