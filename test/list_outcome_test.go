package test

import (
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// terminal runs a shell command against the rig's server, on a screen of some size.
func (r *rig) terminal(width, height int, command string) viewer {
	v := r.blankViewer(width, height)
	v.outer.tmux("respawn-pane", "-k", "-t", "%0", "env", "TMUX=", "TMUX_TMPDIR="+r.root, "HOME="+r.home, "sh", "-c", command+"; exec cat")
	return v
}

// ended returns the pane of an agent that has had one turn at a task.
func (r *rig) ended(folder, task, message string, ending core.Ending) string {
	r.t.Helper()
	pane := r.in(folder, "job")
	report, err := json.Marshal(core.Report{
		Pane: pane, Agent: "job", Conversation: core.Conversation{ID: "s-" + folder, Prompt: task},
		Claim: core.Claim{State: core.Idle, Message: message, Ending: ending, At: core.At(time.Now())},
	})
	must(r.t, err)
	r.ok("env", core.HandoverVariable+"="+string(report), "agent-report")
	return pane
}

func TestTheListAndTheBoardSayHowEachTurnEnded(t *testing.T) {
	r := newRig(t)
	reset := time.Now().Add(time.Hour).Unix()
	r.ended("docs", "Mend the tests", "", core.Ending{Answer: "Two tests still FAIL"})
	r.ended("api", "Add paging", "API Error: 500", core.Ending{Outcome: core.Failed})
	limited := r.ended("web", "Port the form", "", core.Ending{Outcome: core.Limited, ResetsAt: reset})
	killed := r.claude()
	killed.prompt()
	killed.signal(syscall.SIGKILL)
	r.want(killed.pane, "#{@agent_outcome}", "crashed")
	r.waiter("main", "asks", "blocked", 1, "Run make?")

	for query, want := range map[string]string{
		"counts":             `{"blocked":1,"idle":0,"unseen":4,"working":0}`,
		"agents.#.outcome":   `["","failed","limited","crashed","done"]`,
		"agents.#.state":     `["blocked","idle","idle","idle","idle"]`,
		"agents.2.resets_at": fmt.Sprint(reset),
		"agents.4.[task,answer,session_id,turn,host,auto]": `["Mend the tests","Two tests still FAIL","s-docs",1,"",false]`,
	} {
		if got := r.listed(query); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	if got := r.ok("agent-state", "list", "--format", "oneline"); got != "1 blocked, 3 failed, 1 unseen; asks 1m" {
		t.Errorf("oneline: %q", got)
	}
	wantText(t, "explain", "ended the turn; limited until ", func() string { return r.ok("agent-state", "explain", limited) })
	wantText(t, "explain", "the cause: the process ended", func() string { return r.ok("agent-state", "explain", killed.pane) })

	r.terminal(80, 24, "agent-state list").wantScreen(`(?s)✗ failed .* api .*Add paging\n +↳ API Error: 500.*↳ limited until \d\d:\d\d.*✗ crashed.*↳ Two tests still FAIL`)
	r.terminal(200, 50, "agent-state board").wantScreen(`✗ api +failed .*Add paging +API Error: 500`)
	board := r.terminal(80, 24, "agent-state board")
	board.wantScreen(`(?s)✗ 3 failed.*✗ web +limited .*limited until \d\d:\d\d.*✓ docs +unseen .*Two tests still FAIL`)
	board.keys("/", "mend", "Enter")
	board.wantScreen(`(?s)1 of 1.*\n  Mend the tests\n  Two tests still FAIL\n`)
}

func TestTheWebhookGetsTaskAndAnswerOnlyWithSendAnswer(t *testing.T) {
	t.Parallel()
	const all, fields = `["done","Mend the tests","All pass"]`, "agents.0.[outcome,task,answer]"
	for send, want := range map[string]string{"true": all, "false": `["done","",""]`} {
		t.Run(send, func(t *testing.T) {
			r, web := newRig(t), newReceiver(t)
			r.configure(fmt.Sprintf("[alerts]\nwebhook_url = '%s/hook'\ncommand = ['sh', '-c', 'cat >~/alert']\nmin_turn = '0s'\nsend_answer = %s", web.URL, send))
			r.wantAlertNote(r.ended("docs", "Mend the tests", "", core.Ending{Answer: "All pass"}), "by command, sound, webhook")
			body := web.got("POST /hook").body
			if gjson.Get(body, fields).Raw != want || strings.Contains(body, "Mend") != (send == "true") || gjson.Get(r.read("alert"), fields).Raw != all {
				t.Errorf("the webhook got %s, and the command %s", body, r.read("alert"))
			}
		})
	}
}
