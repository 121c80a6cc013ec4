package input

import (
	"fmt"
	"hash/crc32"

	"tmux-agent-state/core"
)

// Lines returns what the dialog says, and its options by number, in the agent's own words and at their full length.
func (p Prompt) Lines() (text, options []string) {
	for _, line := range p.Text {
		text = append(text, core.StripControls(line))
	}
	for i, option := range p.Options {
		line := fmt.Sprintf("%d. %s", i+1, core.StripControls(option.Label))
		switch {
		case option.Field:
			line += "  (takes text)"
		case len(option.Keys) == 0:
			line += "  (only in the pane)"
		}
		options = append(options, line)
	}
	return text, options
}

// Hash tells the dialog from others, wherever its mark is.
func (p Prompt) Hash() string {
	text, options := p.Lines()
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Appendf(nil, "%q %q", text, options)))
}
