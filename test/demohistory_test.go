package test

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheDemosWindowsCloseWithNoLineInTheHistory(t *testing.T) {
	r := newRig(t)
	pane := r.window()
	r.report(pane, "working") // so that a heartbeat sees them close
	r.ok("agent-state", "demo")
	r.tmux("kill-pane", "-t", pane)
	eventually(t, "the history", `["`+pane+`","`+pane+`"]`, func() string { return gjson.Get(r.read(historyFile), "..#.pane").Raw })
}
