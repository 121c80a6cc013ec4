package claude

// titles tells a session's own title from one that it has taken over: /clear gives the new session the old one's name.
type titles struct {
	id, title string
	inherited string
}

// own returns the session's title, or "" while that is only inherited by a session that has had no turn.
func (t *titles) own(s session, inTurn bool) string {
	if s.id == "" {
		return ""
	}
	if s.id != t.id {
		t.inherited = t.title
	}
	if inTurn {
		t.inherited = ""
	}
	t.id, t.title = s.id, s.title
	if s.title == t.inherited {
		return ""
	}
	return s.title
}
