package cline

import (
	"cmp"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// maxSearched bounds the sessions that are read to find the one which a title shows.
const maxSearched = 200

// opened follows /clear and /history by the title, which is "> " and the last prompt of the conversation on the screen.
type opened struct {
	folder   string
	title    string
	changing core.Debounce
	found    core.Conversation
}

// turnRuns takes note that the title is that of the conversation which has the turn.
func (o *opened) turnRuns(title string) { *o = opened{folder: o.folder, title: title} }

// conversation returns the one that has taken the place of the known one since the last turn, if any has.
func (o *opened) conversation(title, dir, known string, now core.UnixMicro) core.Conversation {
	changed := title != o.title
	if o.changing.Pending(changed, timing.NoticedWithin, now) || !changed { // a new prompt changes it too, before its turn is noticed
		return o.found
	}
	hadPrompt := strings.HasPrefix(o.title, "> ")
	o.title = title
	if status := readSession(o.folder, known).status; status == "idle" || status == "running" { // leaving it would have ended it
		return o.found
	}
	switch {
	case title == "Cline" && hadPrompt:
		o.found = core.Conversation{ID: core.NoConversation}
	case strings.HasPrefix(title, "> ") && (hadPrompt || known == "" || o.found.ID != ""):
		o.found = o.search(title, dir)
	}
	return o.found
}

// search returns the only session of a folder that ends in the prompt which a title shows.
func (o *opened) search(title, dir string) core.Conversation {
	shown := words(strings.TrimRight(strings.TrimPrefix(title, "> "), ".…"))
	ids := changedSince(o.folder, time.Time{})
	var fitting []core.Conversation
	for _, id := range ids[:min(len(ids), maxSearched)] {
		session := readSession(o.folder, id)
		if session.dir == dir && strings.HasPrefix(words(cmp.Or(readTurn(o.folder, id).prompt, session.prompt)), shown) {
			fitting = append(fitting, core.Conversation{ID: id, Title: cmp.Or(session.title, session.prompt)})
		}
	}
	if len(fitting) != 1 {
		return core.Conversation{ID: core.NoConversation}
	}
	return fitting[0]
}
