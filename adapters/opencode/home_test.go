package opencode

import (
	"testing"
	"time"

	"tmux-agent-state/core"
)

func TestTheStartScreenShowsNoConversation(t *testing.T) {
	const (
		start   = "  ┃  Ask anything… \"Fix broken tests\"\n  ╹▀▀▀"
		draft   = "                       ┃  Fix it\n                       ╹▀▀▀"
		session = "  ┃  Hello\n  ╹▀▀▀"
	)
	unchanged := func(_ core.View, evidence core.Evidence) core.Evidence { return evidence }
	annotate := withStartScreen(core.NewPattern(`^(OpenCode$|OC \| )`), unchanged)
	for _, step := range []struct{ title, screen, want string }{
		{"OpenCode", start, ""}, // it may be resuming
		{"OC | Login", session, ""},
		{"OpenCode", start, core.NoConversation},
		{"OpenCode", draft, core.NoConversation},
		{"OpenCode", session, ""},
	} {
		view := core.View{Now: core.At(time.Now()), Screen: func() core.Screen { return core.Screen{Text: step.screen} }}
		view.Pane.Title, view.Pane.State = step.title, core.Idle
		if got := annotate(view, core.Evidence{}).Conversation.ID; got != step.want {
			t.Errorf("%+v gives %q", step, got)
		}
	}
}
