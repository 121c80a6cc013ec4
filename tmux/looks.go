package tmux

import (
	"context"
	"strings"

	"tmux-agent-state/core"
)

// Look is how a standing is drawn on a tab. Both are empty if agents.conf has not been read.
type Look struct {
	Glyph string
	Color string // as tmux names it
}

// Overview is Read for every pane, with the person's looks from the same run of tmux.
func (s Server) Overview(ctx context.Context) (Snapshot, map[core.Standing]Look, error) {
	var format strings.Builder
	for _, standing := range core.Standings {
		format.WriteString(row(string(standing), "@agent_glyph_"+string(standing), "@agent_color_"+string(standing)))
	}
	text, err := s.Run(ctx, append(query(""), Command{"display-message", "-p", format.String()})...)
	panes, rest, _ := strings.Cut(text, queryEnd+"\n")
	looks := map[core.Standing]Look{}
	for standing, f := range rows(rest) {
		if len(f) == 2 {
			looks[core.Standing(standing)] = Look{Glyph: core.Line(f[0]), Color: f[1]}
		}
	}
	return parse(panes), looks, err
}
