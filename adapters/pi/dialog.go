package pi

import (
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

// Dialog reads an extension's confirm or select. It stands between the last two rules: a title, the options, key hints.
func Dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	lines = lines[:max(0, menu.Last(lines, menu.IsRule))]
	lines, hints := menu.CutHints(menu.Lines(strings.Join(lines[menu.Last(lines, menu.IsRule)+1:], "\n")))
	dialog, ok := menu.Unnumbered(lines, "→", strings.Contains(hints, "enter select"))
	dialog.Subject = core.SanitizeLine(menu.Join(dialog.Text))
	return dialog, ok && hints != ""
}
