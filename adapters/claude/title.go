package claude

import "tmux-agent-state/core"

// titles tells a session's own title from one that it has taken over: /clear gives the new session the old one's name.
type titles struct {
	id, title string
	inherited string
	// began is when the last turn before this session began.
	began core.UnixMicro
}

// own returns the session's title, or "" while that is only inherited by a session that has had no turn.
func (t *titles) own(s session, began core.UnixMicro) string {
	if s.id == "" {
		return ""
	}
	if s.id != t.id {
		t.inherited, t.began = t.title, began
	}
	if began != t.began {
		t.inherited = ""
	}
	t.id, t.title = s.id, s.title
	if s.title == t.inherited {
		return ""
	}
	return s.title
}
