package test

import (
	"strconv"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAPluginsRequestIsWholeUnlessItIsTooLarge(t *testing.T) {
	const screen = "\x1b[H\x1b[2J\n\n\n  ┃  △ Permission required\n  ┃    → Edit a.txt\n  ┃   1 + first\n" +
		"  ┃   Allow once   Allow always   Reject  ⇆ select  enter confirm\n"
	r := newRig(t)
	pane, evaluate := r.host("opencode", built+"/bin/agent-hook-opencode")
	r.want(pane, "#{@agent_state}", "idle")
	r.tmux("run-shell", "stty -echo <"+r.tmux("display", "-p", "-t", pane, "#{pane_tty}"))
	evaluate(`import("node:fs").then((fs) => fs.writeFileSync("/dev/tty", fs.readFileSync(` + strconv.Quote(r.write("screen", screen)) + `)))`)
	evaluate(`emit("session.status", { sessionID: "s", status: { type: "busy" } })`)
	ask := func(id, answered string, lines int) gjson.Result {
		diff := `"+first\n".repeat(` + strconv.Itoa(lines) + `) + "+last"`
		evaluate(`emit("permission.asked", { id: "` + id + `", sessionID: "s", permission: "edit", metadata: { filepath: "/` + id +
			`/a.txt", diff: ` + diff + ` } }), emit("permission.replied", { requestID: "` + answered + `" })`)
		r.want(pane, "#{@agent_state} #{@agent_msg}", "blocked edit: /"+id+"/a.txt")
		return r.dialog(pane)
	}
	if shown := ask("small", "", 10_000); !shown.Get("whole").Bool() || len(shown.Get("text").Str) < 70_000 {
		t.Errorf("whole is %s, with %d bytes", shown.Get("whole"), len(shown.Get("text").Str))
	}
	if shown := ask("large", "small", 200_000); shown.Get("whole").Bool() {
		t.Errorf("the answered request passes for the next: %.100s", shown.Get("text").Str)
	}
}
