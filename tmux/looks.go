package tmux

import (
	"context"
	"strings"

	"tmux-agent-state/core"
)

// Look is how a status is drawn on a tab. Both are empty if agents.conf has not been read.
type Look struct {
	Glyph string
	Color string // as tmux names it
}

// Overview is Read for every pane, with the person's looks from the same run of tmux.
func (s Server) Overview(ctx context.Context) (Snapshot, map[core.Status]Look, error) {
	var format strings.Builder
	for _, status := range core.Statuses {
		format.WriteString(row(string(status), "@agent_glyph_"+string(status), "@agent_color_"+string(status)))
	}
	text, err := s.Run(ctx, append(query(""), Command{"display-message", "-p", format.String()})...)
	panes, rest, _ := strings.Cut(text, queryEnd+"\n")
	looks := map[core.Status]Look{}
	for status, f := range rows(rest) {
		if len(f) == 2 {
			looks[core.Status(status)] = Look{Glyph: core.SanitizeLine(f[0]), Color: f[1]}
		}
	}
	return parse(panes), looks, err
}
