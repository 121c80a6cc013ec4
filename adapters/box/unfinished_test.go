package box_test

import (
	"path/filepath"
	"testing"

	"tmux-agent-state/adapters/box"
	"tmux-agent-state/core"
)

func TestOnlyAStashOrARunningCommandIsUnfinished(t *testing.T) {
	files, _ := filepath.Glob("testdata/*/*.txt")
	for _, file := range files {
		if err := box.Unfinished(recorded(t, file)); (err != nil) != (filepath.Base(file) == "draft-stashed.txt") {
			t.Errorf("%s: %v", file, err)
		}
	}
	if box.Unfinished(core.Capture{Text: "  1 background terminal running · /ps to view · /stop to close\n\n────\n›\n────", CursorY: 3}) == nil {
		t.Error("a background terminal was missed")
	}
}
