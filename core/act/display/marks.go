package display

import (
	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// MarkStyle is how a status is drawn on a tab. Both are empty if agents.conf has not been read.
type MarkStyle struct {
	Glyph string
	Color string // as tmux names it
}

type marksRow struct {
	BlockedGlyph string `tmux:"@agent_glyph_blocked"`
	BlockedColor string `tmux:"@agent_color_blocked"`
	FailedGlyph  string `tmux:"@agent_glyph_failed"`
	FailedColor  string `tmux:"@agent_color_failed"`
	WorkingGlyph string `tmux:"@agent_glyph_working"`
	WorkingColor string `tmux:"@agent_color_working"`
	UnseenGlyph  string `tmux:"@agent_glyph_unseen"`
	UnseenColor  string `tmux:"@agent_color_unseen"`
}

// DefaultMarks returns the styles that conf, the text of agents.conf, gives to the statuses.
func DefaultMarks(conf string) map[core.Status]MarkStyle {
	defaults, marks := Defaults(conf), map[core.Status]MarkStyle{}
	for _, status := range core.Marks {
		marks[status] = MarkStyle{defaults[glyphPrefix+string(status)], defaults[colorPrefix+string(status)]}
	}
	return marks
}

// ShowMarks returns the command whose answer Marks reads.
func ShowMarks() tmux.Command { return tmux.Print[marksRow]() }

// Marks returns the person's style for each status.
func Marks(printed string) map[core.Status]MarkStyle {
	row := tmux.Row[marksRow](printed)
	return map[core.Status]MarkStyle{
		core.StatusBlocked: {core.SanitizeLine(row.BlockedGlyph), row.BlockedColor},
		core.StatusFailed:  {core.SanitizeLine(row.FailedGlyph), row.FailedColor},
		core.StatusWorking: {core.SanitizeLine(row.WorkingGlyph), row.WorkingColor},
		core.StatusUnseen:  {core.SanitizeLine(row.UnseenGlyph), row.UnseenColor},
	}
}
