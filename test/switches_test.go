package test

import (
	"strings"
	"testing"
)

func TestAFailureIsMarkedBetweenBlockedAndWorkingOnAPaneAWindowAndASession(t *testing.T) {
	r := newRig(t)
	for status, glyph := range map[string]string{"blocked": "B", "failed": "F", "working": "W"} {
		r.tmux("set", "-g", "@agent_glyph_"+status, glyph)
	}
	working := r.window("-n", "split")
	failed, blocked := r.split(working), r.window()
	view := r.view("main")
	r.report(working, "working")
	r.report("--outcome", "failed", failed, "idle", "no")
	wantText(t, "the bar", "F 1:split", func() string { return view.bar() })
	marks := "#{s/#\\[[^]]*]//:#{E:@agent_pane_mark}#{E:@agent_mark}#{E:@agent_session_mark}}"
	r.want(working, marks, "W F F ")
	r.report(blocked, "blocked")
	r.want(failed, marks, "F F B ")
	r.want("%0", marks, "B ")
}

func TestTheSwitchesExtendWhatTheUserHasAndAnUninstallTakesThemOut(t *testing.T) {
	r := bareRig(t)
	r.write(".tmux.conf", `set -g pane-border-format 'my #{pane_id};'
set -g status-right 'right'
bind -N 'My windows' w choose-tree -Zw -F 'own "#{window_name}"'
`)
	r.startFromHome()
	theirs := func() string {
		return r.tmux("show", "-gw") + r.tmux("show", "-g", "status-format") + r.tmux("list-keys") + r.tmux("list-keys", "-N")
	}
	before := theirs()
	r.install()
	for _, name := range []string{"@agent_borders", "@agent_tree", "@agent_show_summary"} {
		r.tmux("set", "-g", name, "on")
	}
	r.tmux("source-file", r.path(".tmux.conf"))
	view := r.view("main")
	screen := func() string { return view.screen() }
	r.ok(r.format("%0", "#{@agent_home}")+"/bin/agent-report", "%0", "working")
	wantText(t, "the border", "─● my %0;", screen)
	wantText(t, "the bar", "●1  right", screen)
	view.keys("C-b", "s")
	wantText(t, "the sessions", "main: ● 1 windows (attached)", screen)
	view.keys("q")
	r.want("%0", "#{pane_in_mode}", "0")
	view.keys("C-b", "w")
	wantText(t, "the windows", `0: ● own "`, screen)
	mentions(t, r.tmux("list-keys", "-N"), "My windows")

	r.uninstall()
	for _, line := range strings.Split(theirs(), "\n") {
		mentions(t, strings.Join(strings.Fields(before), " "), strings.Join(strings.Fields(line), " "))
	}
}
