package box

import (
	"errors"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

var ompRuled = layout{top: rule, indent: 2, mark: core.NewPattern(`^❯ `), shell: core.NewPattern(`^❯ +(!|\$\$? )`)} // $ runs Python

// OrOMPRuled adds to a reader the boxes that OMP draws if its setting composer.shape is "claude" or "rule".
func OrOMPRuled(read func(core.Capture) (string, error)) func(core.Capture) (string, error) {
	return func(capture core.Capture) (string, error) {
		if read != nil {
			if text, err := read(capture); !errors.Is(err, errNoBox) {
				return text, err
			}
		}
		f, err := ompRuled.find(capture)
		if err != nil {
			return "", err
		}
		hasLowerEdge := menu.Last(menu.Lines(capture.Text), rule.Match) > capture.CursorY
		if last := len(f.rows) - 1; !hasLowerEdge && last > 0 && f.rows[last] == "" { // a blank row lies above the footer
			f.rows = f.rows[:last]
		}
		return f.text()
	}
}
