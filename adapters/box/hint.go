package box

import (
	"strings"

	"tmux-agent-state/core"
)

// MayHint is for a reader of a box that indents its hints by two spaces, as Gemini CLI and its forks do in every language.
func MayHint(read func(core.Capture) (string, error)) func(core.Capture) bool {
	return func(capture core.Capture) bool {
		text, _ := read(capture)
		return strings.HasPrefix(text, "  ") && capture.CursorX <= gemini.indent
	}
}

// ClaudeMayHint reports whether the box may hold a suggested prompt, which without colours looks like a draft.
func ClaudeMayHint(capture core.Capture) bool {
	f, err := claude.find(capture)
	if err != nil || !f.atStart {
		return false
	}
	topEdge := strings.Split(capture.Text, "\n")[capture.CursorY-1] // the shell's own lines may have colours
	return !style.Match(topEdge)
}
