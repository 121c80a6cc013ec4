package codex

import (
	"os"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// session is the conversation that a pane's title names. It is empty while the name fits none, or several.
type session struct {
	id, name, rollout string
	ambiguous         bool
}

// thread is the source that tells which session is open, by the name in the title.
type thread struct {
	core.Silent
	*adapter
	home string
	// session is what was found when the title had this name.
	name    string
	session session
	// wasNamed means that the title has had a name. It has none while a session is being resumed.
	wasNamed bool
}

// follow looks the session up when the title has another name, and again at a turn's end if it is still unknown.
func (t *thread) follow(view core.View, ends bool) session {
	name, _ := t.titleItems(view.Title)
	if name != t.name || ends && t.session.rollout == "" {
		t.name, t.session = name, sessionOf(name, view.Conversation.ID, t.home)
		t.session.rollout = findRollout(t.session.id, view.Usage.Transcript, t.home)
		t.wasNamed = t.wasNamed || name != ""
	}
	return t.session
}

func (t *thread) About(view core.View) core.About {
	open := t.follow(view, false)
	if t.hasLeft(view) {
		return core.About{Conversation: core.Conversation{ID: core.NoConversation, Title: t.name}}
	}
	return core.About{Conversation: core.Conversation{ID: open.id, Title: open.name}, Usage: core.Usage{Transcript: open.rollout}}
}

// hasLeft reports whether the title has lost the name of a session, for a blank one or for a name that several have.
// No hook tells of that before the next prompt.
func (t *thread) hasLeft(view core.View) bool {
	if !t.wasNamed || t.session.id != "" || t.TitleStates.Read(view.Title) != core.None {
		return false
	}
	return t.session.ambiguous || t.name == "" && beforePrompt(view.Screen().Text)
}

// logged returns the latest turn in the session's rollout. Its state is None if that is not to be found.
func (t *thread) logged(view core.View) core.Claim {
	if open := t.follow(view, true); open.id != "" {
		return lastTurn(open.rollout)
	}
	// A hook has named this one. If it was not written in this turn, it is an earlier session's.
	info, err := os.Stat(view.Usage.Transcript)
	if err != nil || info.ModTime().Before(view.Began.Time().Add(-timing.NoticedWithin)) {
		return core.Claim{}
	}
	return lastTurn(view.Usage.Transcript)
}

func (a *adapter) unnamed(title string) bool {
	name, _ := a.titleItems(title)
	return name == ""
}

// sessionOf returns the session whose name a title shows: the known one if that fits, and else the only one.
func sessionOf(thread, known, home string) session {
	if thread == "" {
		return session{}
	}
	names, _ := threadNames(home)
	if shows(thread, names[known]) {
		return session{id: known, name: names[known]}
	}
	var found session
	for id, name := range names {
		if !shows(thread, name) {
			continue
		}
		if found.id != "" {
			return session{ambiguous: true}
		}
		found = session{id: id, name: name}
	}
	return found
}
