package test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestTheStripFitsEachClientAndKeepsTextAsText(t *testing.T) {
	r := newRig(t)
	r.tmux("set", "-g", "@agent_strip", "on")
	wide, narrow := r.viewAt(120, "main"), r.viewAt(30, "main")
	shows := func(v viewer, want string) {
		t.Helper()
		eventually(t, "the strip", want, func() string { return strings.TrimSpace(v.bar()) })
	}
	shows(wide, "no agents")
	r.tmux("new-session", "-d", "-s", "other")
	var panes []string
	for i, name := range []string{"#[bold]#{a},%H}#(x)#", "資料庫遷移", "api"} {
		pane := r.window("-t", "other:")
		r.tmux("set", "-p", "-t", pane, "@agent_label", name)
		r.report(pane, "working")
		wantText(t, "the list", fmt.Sprintf(`"pane":%q,"number":%d`, pane, i+1), func() string { return r.ok("agent-state", "list", "--format", "json") })
		panes = append(panes, pane)
	}
	r.report(panes[2], "blocked")
	shows(wide, "● 3 api <1m  ● 1 #[bold]#{a},%H}#(x)# <1m  ● 2 資料庫遷移 <1m")
	shows(narrow, "● 3 api <1m  +2")
	r.report(panes[1], "blocked")
	shows(narrow, "● 3 api  ● 2 資料…移  +1")
	r.report(panes[0], "blocked")
	shows(narrow, "● 3  ● 2  ● 1")

	r.tmux("kill-pane", "-t", panes[0])
	for later, want := range map[time.Duration]string{5 * time.Minute: "5m", 3 * time.Hour: "3h", 72 * time.Hour: "3d"} {
		r.tmux("set", "-g", "@agent_now", fmt.Sprint(time.Now().Add(later).Unix()))
		shows(wide, "● 3 api "+want+"  ● 2 資料庫遷移 "+want)
	}
	if version := r.format("%0", "#{version}"); !strings.HasPrefix(version, "3.2") && !strings.HasPrefix(version, "3.3") {
		r.tmux("set", "-g", "mouse", "on")
		wide.keys("-l", "\x1b[<0;18;30M\x1b[<0;18;30m")
		wantText(t, "the clients", "120 "+panes[1], func() string { return r.tmux("list-clients", "-F", "#{client_width} #{pane_id}") })
	}
}

func TestTheStripTakesARowOfItsOwnAndGivesItBack(t *testing.T) {
	r := bareRig(t)
	r.write(".tmux.conf", "set -g status 2\nset -g status-format[1] 'my row'\nset -g status-format[2] 'spare $x'\n")
	r.startFromHome()
	for _, session := range []string{"one", "own", "off"} {
		r.tmux("new-session", "-d", "-s", session)
	}
	r.tmux("set", "-t", "one:", "status", "on")
	r.tmux("set", "-t", "own:", "status-format[0]", "alone")
	r.tmux("set", "-t", "off:", "status", "off")
	theirs := func() string {
		text := r.tmux("show", "-g", "status") + r.tmux("show", "-g", "status-format") + r.tmux("list-keys", "-T", "root")
		return text + r.tmux("show", "-t", "one:") + r.tmux("show", "-t", "own:") + r.tmux("show", "-t", "off:")
	}
	const rows, strip = "#{status} #{status-format[1]} #{status-format[2]}", "#{E:@agent_strip_row}"
	placed := func() {
		t.Helper()
		r.want("main:", rows, "3 my row "+strip)
		r.want("one:", rows, "2 "+strip+" spare $x")
		r.want("own:", rows, "3  "+strip)
		r.want("off:", "#{status}", "off")
	}
	before := theirs()
	r.install()
	installed := theirs()
	r.tmux("set", "-g", "@agent_strip", "on")
	placed()
	r.tmux("set", "-gu", "status-format") // as a theme does
	r.tmux("source-file", r.path(".tmux.conf"))
	placed()
	r.tmux("set", "-t", "one:", "status")
	r.want("one:", "#{status}", "off")
	r.tmux("set", "-t", "one:", "status")
	placed()
	r.tmux("set", "-g", "status", "3") // the number that it has, but now the user's
	r.want("main:", rows+" #{status-format[3]}", "4 my row spare $x "+strip)
	r.tmux("set", "-g", "status", "2")

	r.tmux("set", "-g", "@agent_strip", "top")
	eventually(t, "the options", installed, theirs)
	mentions(t, r.run("agent-state", "doctor").stdout, `@agent_strip is "top"`)
	r.tmux("set", "-g", "@agent_strip", "on")
	placed()
	r.uninstall()
	eventually(t, "the options", before, theirs)
}

func TestTheSideStripHasTheTaskOrElseIsARow(t *testing.T) {
	r := newRig(t)
	r.tmux("bind", "-n", "MouseUp1Status", "display-message", "mine")
	r.tmux("set", "-g", "@agent_strip", "side")
	view := r.view("main")
	agent := r.standIn("claude")
	agent.status("busy", "")
	agent.hook("UserPromptSubmit", fields{"prompt": "Fix 100% of it"})
	r.want(agent.pane, "#{@agent_task}", "Fix 100% of it")
	screen := func() string { return view.screen() }
	wantText(t, "the strip", "● 1 home <1m", screen)
	if r.format("%0", "#{side-status}") == "" {
		r.want("%0", "#{status}", "2")
	} else {
		r.want("%0", "#{status} #{side-status}", "on left")
		wantText(t, "the side", "\n  Fix 100% of it", screen)
	}
	r.tmux("set", "-g", "@agent_strip", "off")
	r.want("%0", "#{status}#{s/off//:side-status}", "on")
	mentions(t, r.tmux("list-keys", "-T", "root"), "display-message mine")
}
