package box

import (
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

var cline = layout{
	top: rule, bottom: rule, indent: 2, mark: core.NewPattern(`^❯ `),
	placeholder: core.NewPattern(`^(What can I do for you\?|(Ask anything|Plan something)\.\.\.)$`),
}

// Cline reads Cline's box, which is in the middle of the screen before the first prompt.
func Cline(capture core.Capture) (string, error) {
	if !capture.CursorShown {
		return "", errDialog
	}
	lines := menu.Lines(capture.Text)
	if bottom := menu.Last(lines, func(line string) bool { return rule.Match(strings.TrimLeft(line, " ")) }); bottom >= 0 {
		margin, _, _ := strings.Cut(lines[bottom], "─")
		for i, line := range lines {
			lines[i] = strings.TrimPrefix(line, margin)
		}
		capture.Text, capture.CursorX = strings.Join(lines, "\n"), capture.CursorX-len(margin)
	}
	f, err := cline.find(capture)
	if err != nil {
		return "", err
	}
	return f.text()
}
