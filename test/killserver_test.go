package test

import "testing"

func TestTheEndOfAServerIsNoError(t *testing.T) {
	r := bareRig(t)
	for round := range 12 {
		r.start(sourceLine())
		if round%2 == 0 { // else it ends while the plugin loads
			claude := r.standIn("claude")
			claude.status("busy", "")
			claude.hook("UserPromptSubmit", nil)
			claude.do("trap " + quote(claude.hookCall("SessionEnd", nil)+"; exit") + " HUP")
			claude.begin(claude.hookCall("PermissionRequest", bash("make")))
		}
		r.tmux("new-window")
		r.stop()
		eventually(t, "our programs", 0, func() int { return len(r.ours("agent-")) })
	}
	if log := r.log(); log != "" {
		t.Errorf("the log is %q", log)
	}
}
