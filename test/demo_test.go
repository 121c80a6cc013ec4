package test

import (
	"slices"
	"testing"
	"time"
)

func TestTheDemoShowsEachMarkPlaysEachSoundAndTidiesUp(t *testing.T) {
	r := newRig(t)
	viewer := r.viewAt(80, "main")
	r.tmux("set", "-g", "status-right", `"a-laptop.lan" %H:%M %d-%b-%y`) // tmux's own, whatever this host is called
	r.tmux("rename-window", "-t", "%0", "agent-state")
	r.tmux("set", "-g", "@agent_key_board", "B")
	r.wantKeys("B=board a=next")
	bar, screen := func() string { return viewer.bar() }, func() string { return viewer.screen() }

	viewer.keys("agent-state demo", "Enter")
	for _, tab := range []string{"● 1:working", "● 1:blocked", "✗ 1:failed", "✓ 1:finished", "● ↻ 1:auto"} {
		wantText(t, "the bar", tab, bar)
	}
	wantText(t, "the strip", " api <1m  ✓ ", bar)
	wantText(t, "the offer", "Press Enter", screen)
	viewer.keys("Enter")
	wantText(t, "the board", "May I run the tests?", screen)
	wantText(t, "the bar", "[main] 0:agent-state* ● 1:api  ✓ 2:web  ● 3:db ", bar)
	viewer.keys("r")
	wantText(t, "the dialog", "nothing will run", screen)
	wantText(t, "the options", "1. Yes", screen)
	time.Sleep(time.Second) // the board takes no approval in a dialog's first moment, and nothing shows its end
	viewer.keys("1")
	wantText(t, "the answer", "working", func() string { return r.tmux("display-message", "-p", "-t", "main:api", "#{@agent_state}") })
	wantText(t, "the board", "Allowed", screen)
	viewer.keys("q")
	wantText(t, "the last line", "@agent_glyph_blocked", screen)
	mentions(t, screen(), "prefix B to open the board", "@agent_show_summary on")
	r.want("%0", "#{session_windows} #{status} #{@agent_strip}", "1 on off")
	if sounds := r.sounds(); len(slices.Compact(slices.Sorted(slices.Values(sounds)))) != 3 || len(sounds) != 3 {
		t.Errorf("sounds: %q", sounds)
	}
}
