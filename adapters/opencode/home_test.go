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
	source := startScreen{title: core.NewPattern(`^(OpenCode$|OC \| )`)}
	for _, step := range []struct{ title, screen, want string }{
		{"OpenCode", start, ""}, // it may be resuming
		{"OC | Login", session, ""},
		{"OpenCode", start, core.NoConversation},
		{"OpenCode", draft, core.NoConversation},
		{"OpenCode", session, ""},
	} {
		view := core.View{Now: core.At(time.Now()), Screen: func() core.Screen { return core.Screen{Text: step.screen} }}
		view.Title = step.title
		if got := source.About(view).Conversation.ID; got != step.want {
			t.Errorf("%+v gives %q", step, got)
		}
	}
}
