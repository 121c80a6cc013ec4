package test

import (
	"strings"
	"testing"
)

func TestOptionsAreTakenAsPeopleMeanThem(t *testing.T) {
	r := bareRig(t)
	plainBar(r, "set -g @agent_color_working 00ff00", sourceLine(), "set -g @agent_show_summary true", "set -gu @agent_glyph_working")
	view := r.view("main")
	r.report("%0", "working")
	view.wantBar("● 0:a* ●1")
	mentions(t, view.bar("-e"), "38;2;0;255;0")

	r.tmux("set", "-g", "@agent_show_summary", "No", ";", "set", "-g", "@agent_glyph_working", "")
	view.wantBar("0:a*")
	r.tmux("set", "-gu", "@agent_glyph_working")
	view.wantBar("● 0:a*")
	r.tmux("set", "-g", "@agent_key_next", "N")
	r.wantKeys("A=board N=next")
	r.tmux("set", "-gu", "@agent_key_next")
	r.wantKeys("A=board a=next")
}

func TestDoctorNamesEachOptionThatCannotBeUsed(t *testing.T) {
	r := bareRig(t)
	lines := []string{
		"set -g @agent_color_blocked redish", "set -g @agent_color_failed '#f80'", "set -g @agent_tree maybe",
		`set -g @agent_glyph_unseen "a\tb"`, "set -g @agent_color_working colour208,bold", "set -g @agent_borders yes",
		"set -g @agent_color_auto orange",
	}
	r.start(append(lines, sourceLine())...)
	printed := r.run("agent-state", "doctor").stdout
	mentions(t, printed, `@agent_color_blocked is "redish"`, "@agent_color_failed", `@agent_tree is "maybe"`, "@agent_glyph_unseen")
	omits(t, printed, "@agent_color_working", "@agent_borders", "@agent_color_unseen")
	if strings.HasPrefix(r.format("%0", "#{version}"), "3.2") {
		mentions(t, printed, "X11's names")
	} else {
		omits(t, printed, "@agent_color_auto", "X11")
	}
}

func TestTabsDrawnWithEGetTheMarkAndOthersAreNamed(t *testing.T) {
	const tabs = "#{W:#{E:window-status-format},#{E:window-status-current-format}}"
	r := bareRig(t)
	r.write(".tmux.conf", "set -g window-status-current-format '#I'\n")
	r.startFromHome()
	r.tmux("new-session", "-d", "-s", "own", ";", "set", "-t", "own", "status-format[0]", "#{W:#I}")
	printed := r.install()
	mentions(t, printed, `"own" has a status-format of its own`, "#{E:@agent_mark}")
	omits(t, printed, `"main" has`)
	r.tmux("set", "-g", "status-format[0]", tabs)
	r.report("%0", "working")
	r.view("main").wantBar("● 0")
	omits(t, r.run("agent-state", "doctor").stdout, `"main" has`, `"main" draws`)
	r.uninstall()
	r.want("%0", "#{status-format[0]}", tabs)
}

func TestByobuGetsTheLineInItsOwnFile(t *testing.T) {
	r := bareRig(t)
	own := r.write(".byobu/.tmux.conf", "")
	mentions(t, r.run("agent-state", "doctor").stdout, own+" does not load")
	r.install()
	omits(t, r.run("agent-state", "doctor").stdout, own)
	r.start("source-file " + quote(own))
	r.wantKeys("A=board a=next")
	r.uninstall()
	r.wantFile(own, "")
}
