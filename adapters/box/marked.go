package box

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

var (
	rule = core.NewPattern(`^─`)

	claude = layout{
		top: core.NewPattern(`^─| ─+$`), bottom: rule, indent: 2, // a long session name can fill the top rule
		mark: core.NewPattern(`^❯\x{a0}`), shell: core.NewPattern(`^!`), // a menu's mark has a plain space
		placeholder: core.NewPattern(`^(Try ".*["…]|(Once fixed, s|S)end a message( to try again)?|Press up to edit queued messages)$`),
	}
	codex = layout{
		top: rule, bottom: rule, indent: 2,
		mark: core.NewPattern(`^› `), shell: core.NewPattern(`^!`),
		placeholder: core.NewPattern(`^Ask Codex to do anything$`),
	}
	gemini = layout{
		top: core.NewPattern(`^[▄─]`), bottom: core.NewPattern(`^[▀─]`), indent: 3, cursorRests: true,
		mark: core.NewPattern(`^ [>*] `), shell: core.NewPattern(`^ !`), // * is for YOLO mode
		placeholder: core.NewPattern(`^(Type your message or @path/to/file|Press '(Esc|i)' for (NORMAL|INSERT) mode\.)$`),
	}
)

// Claude reads Claude Code's box.
func Claude(capture core.Capture) (string, error) {
	f, err := claude.find(capture)
	if err != nil {
		return "", err
	}
	if strings.Contains(f.above, "Send or clear your message") { // typing at a dialog opens a box under it
		return "", errDialog
	}
	// A suggested prompt can be any text. It is dim, but for the letter under the cursor.
	// Without colours, only the fixed placeholders are known.
	if lines, end := bright(capture.Text), capture.CursorY+len(f.rows); f.atStart && end <= len(lines) && style.Match(capture.Text) {
		lit := []rune(menu.Join([]string{from(strings.Join(lines[capture.CursorY:end], " "), claude.indent)}))
		f.placeholder = len(lit) <= 1 && len([]rune(menu.Join(f.rows))) > 1
	}
	return f.text()
}

// Codex reads Codex's box, which is still drawn while the transcript has the keys.
func Codex(capture core.Capture) (string, error) {
	if !capture.CursorShown {
		return "", errDialog
	}
	f, err := codex.find(capture)
	if err != nil {
		return "", err
	}
	return f.text()
}

// Gemini reads Gemini CLI's box.
func Gemini(capture core.Capture) (string, error) {
	capture.Text = withEdges(capture.Text)
	f, err := gemini.find(capture)
	if err != nil {
		return "", err
	}
	if strings.Contains(f.above, "Resuming session...") {
		return "", errResuming
	}
	return f.text()
}

// withEdges draws the edges of Gemini CLI's box where it has only a blank row above and below, as in a terminal with 256 colours.
// An earlier prompt looks the same, but lies above the last rule.
func withEdges(screen string) string {
	lines := menu.Lines(screen)
	top := menu.Last(lines, gemini.bottom.Match) + 1
	blank := func(line string) bool { return line == "" }
	above, below := top+slices.IndexFunc(lines[top:], blank), menu.Last(lines, blank)
	if top == 0 || above < top || below <= above+1 || !rule.Match(lines[top-1]) {
		return screen
	}
	lines[above], lines[below] = "▄", "▀"
	return strings.Join(lines, "\n")
}
