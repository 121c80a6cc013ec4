package opencode

import (
	"strings"

	"tmux-agent-state/core"
)

// startBox is the input box of the start screen: with the hint that only it has, or away from the left edge.
var startBox = core.NewPattern(`^ +┃ +Ask anything(…|\.\.\.)|^ {6,}╹▀`)

// startScreen is the source that tells when the agent shows no conversation, as after /new. No event tells of that.
type startScreen struct {
	core.Silent
	title core.Pattern
	// conversed means that a conversation has been open. The start screen also shows while one is being resumed.
	conversed bool
}

func (s *startScreen) About(view core.View) (about core.About) {
	ours, named := s.title.Match(view.Title), strings.Contains(view.Title, " | ")
	s.conversed = s.conversed || ours && named || view.Began != 0
	if s.conversed && ours && !named && startBox.Match(view.Screen().Text) {
		about.Conversation.ID = core.NoConversation
	}
	return about
}
