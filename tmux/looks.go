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
	rows, rest, _ := strings.Cut(text, queryEnd+"\n")
	looks := map[core.Standing]Look{}
	for text := range strings.SplitSeq(rest, rowEnd) {
		if f := strings.Split(text, separator); len(f) == 3 {
			looks[core.Standing(f[0])] = Look{Glyph: core.Line(f[1]), Color: f[2]}
		}
	}
	return parse(rows), looks, err
}
