package claude

import (
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// startQuestion tells a question that comes after the session has begun from a menu, which is the same to the session file.
// The person opens a menu by a command, which then stands above it, or by a key, and such a menu does not read as a dialog.
func (s *status) startQuestion(view core.View) (subject string, open bool) {
	sinceStart := s.session.changed.Time().Sub(s.session.started.Time())
	if !s.session.menuOpen() || view.Began != 0 || sinceStart > timing.StartLasts {
		return "", false
	}
	screen := view.Screen().Text
	lines := menu.Lines(screen)
	top := menu.Last(lines, menu.IsRule)
	above := menu.Text(lines[:max(0, top)])
	if len(above) > 0 && strings.HasPrefix(above[len(above)-1], "❯ /") || strings.Contains(screen, inputMark) {
		return "", false
	}
	dialog, open := Dialog(screen)
	return dialog.Subject, open || top >= 0 && sinceStart < timing.Doubt // nobody opens a menu that soon
}
