package kimi

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// banner is the welcome box's row for the session, which is empty before the first prompt.
var banner = core.NewPattern(`^ │  Session: +(session_[0-9a-f-]{36}|) *│`)

// shownSession finds the session without hooks: in the banner, or once that has scrolled away, by the title.
type shownSession struct {
	core.Silent
	folder string

	// title and began are those of the last look, and changed is when either was new.
	title          string
	began, changed core.UnixMicro
}

func (s *shownSession) About(view core.View) (about core.About) {
	if view.Title != s.title || view.Began != s.began {
		s.title, s.began, s.changed = view.Title, view.Began, view.Now
	}
	if line, id := banner.Last(view.Screen().Text); line >= 0 {
		about.Conversation.ID = id
	} else if s.changed.Within(timing.LogFresh, view.Now) { // the files may follow the title
		about.Conversation.ID = s.search(view)
	}
	return about
}

// search returns the folder's only session with the pane's title. Of several, it is the only one that was written in this turn.
func (s *shownSession) search(view core.View) string {
	files := os.DirFS(s.folder)
	states, _ := fs.Glob(files, fmt.Sprintf("sessions/wd_*_%.6x/*/state.json", sha256.Sum256([]byte(view.Dir))))
	var titled, written []string
	for _, state := range states {
		text, _ := fs.ReadFile(files, state)
		if !shows(view.Title, gjson.GetBytes(text, "title").Str) {
			continue
		}
		session := path.Dir(state)
		if path.Base(session) == view.Conversation.ID {
			return view.Conversation.ID
		}
		titled = append(titled, path.Base(session))
		log, err := fs.Stat(files, session+"/agents/main/wire.jsonl")
		if err == nil && view.Began != 0 && log.ModTime().After(view.Began.Time().Add(-timing.NoticedWithin)) {
			written = append(written, path.Base(session))
		}
	}
	switch {
	case len(titled) == 0:
		return ""
	case len(titled) == 1:
		return titled[0]
	case len(written) == 1:
		return written[0]
	}
	return core.NoConversation
}

// shows reports whether a pane's title is the start of a session's, as Kimi Code cuts it.
func shows(paneTitle, title string) bool {
	const cutAt = 32
	units := utf16.Encode([]rune(strings.TrimSpace(title)))
	shown := string(utf16.Decode(units[:min(len(units), cutAt)]))
	return shown != "" && strings.TrimSpace(shown) == strings.TrimSpace(paneTitle)
}
