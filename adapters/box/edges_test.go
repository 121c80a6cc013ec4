package box

import (
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func TestGeminisBoxIsReadWithoutItsEdges(t *testing.T) {
	for box, want := range map[string]string{" >   Type your message or @path/to/file": "", " > a draft\n\n   and more": "a draft\n\nand more"} {
		screen := " > An earlier prompt\n\n✦ Done.\n\n────────\n Shift+Tab to accept edits\n\n" + box + "\n\n workspace\n ~/project\n"
		if got, err := Gemini(core.Capture{Text: screen, CursorY: strings.Count(screen, "\n")}); got != want || err != nil {
			t.Errorf("the box holds %q (%v), want %q", got, err, want)
		}
	}
}
