package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

func (r *rig) wantNoAnswer(pane, why string) {
	r.t.Helper()
	if got := r.ok("sh", "-c", `agent-state last "$0" 2>&1 >/dev/null; echo "exit $?"`, pane); !strings.Contains(got, why) || !strings.HasSuffix(got, "exit 1") {
		r.t.Errorf("last said %q, want an error with %q", got, why)
	}
}

func TestLastReadsEachAgentsTranscript(t *testing.T) {
	t.Parallel()
	for agent, line := range map[string]string{
		"claude": `{"timestamp":"NOW","type":"assistant","message":{"content":[{"type":"text","text":TEXT}]}}`,
		"codex":  `{"timestamp":"NOW","payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"text":TEXT}]}}}`,
		"gemini": `{"timestamp":"NOW","type":"gemini","content":TEXT}`,
		"pi":     `{"timestamp":"NOW","message":{"role":"assistant","content":[{"type":"text","text":TEXT}]}}`,
	} {
		t.Run(agent, func(t *testing.T) {
			r := newRig(t)
			pane, long := r.window(), strings.Repeat("é", 5000)
			turn := func(answered time.Time) {
				r.report("--agent", agent, pane, "working")
				r.wantNoAnswer(pane, "it is working")
				file := r.write("chat.jsonl", strings.NewReplacer("NOW", answered.Format(time.RFC3339Nano), "TEXT", `"One\u001b\u202e\r\n\n\t`+long+`"`).Replace(line))
				report, err := json.Marshal(core.Report{
					Pane: pane, Agent: agent, Usage: core.Usage{Transcript: file}, Claim: core.Claim{State: core.Idle, At: core.At(time.Now())},
				})
				must(t, err)
				r.ok("env", core.HandoverVariable+"="+string(report), "agent-report")
				r.wantState(pane, "idle")
			}
			turn(time.Now().Add(time.Minute))
			if got := r.ok("agent-state", "last", pane); got != "One\n\n\t"+long {
				t.Errorf("last printed %q", got)
			}
			turn(time.Now().Add(-time.Minute))
			r.wantNoAnswer(pane, "ended without words")
		})
	}
}

func TestLastFallsBackToTheRecord(t *testing.T) {
	r := newRig(t)
	long := strings.Repeat("x", 200)
	for answer, want := range map[string]string{"All pass": "All pass", long + "y": long[:199] + "…"} {
		if got := r.ok("agent-state", "last", r.ended("docs", "", "", core.Ending{Answer: answer})); got != want {
			t.Errorf("last printed %q, want %q", got, want)
		}
	}
	r.wantNoAnswer(r.ended("api", "", "API Error: 500", core.Ending{Outcome: core.Failed}), "failed: API Error: 500")
	r.wantNoAnswer(r.ended("web", "", "", core.Ending{}), "no transcript")
}

func TestOpencodeGetsATranscript(t *testing.T) {
	r := newRig(t)
	pane, evaluate := r.host("opencode", built+"/bin/agent-hook-opencode")
	turn := func(id, events string) {
		evaluate(`hooks["chat.message"]({ sessionID: "ses_A" }, { parts: [{ id: "p` + id + `", type: "text", text: "Go" }] })`)
		evaluate(`emit("session.status", { sessionID: "ses_A", status: { type: "busy" } })`)
		r.wantState(pane, "working")
		evaluate(events + `; emit("session.idle", { sessionID: "ses_A" })`)
		r.wantState(pane, "idle")
	}
	evaluate(`globalThis.say = (id, text, sessionID = "ses_A") => emit("message.part.updated", { sessionID, part: { id, sessionID, messageID: id, type: "text", text, time: { end: Date.now() } } })`)
	evaluate(`emit("session.created", { info: { id: "child", parentID: "ses_A" } })`)
	turn("1", `say("a", "line\n".repeat(2000)); say("a", "line\n".repeat(2000)); say("b", "Aside", "child"); `+
		`emit("message.updated", { info: { id: "c", sessionID: "ses_A", role: "assistant", summary: true } }); say("c", "Summary")`)
	if got := r.ok("agent-state", "last", pane); got+"\n" != strings.Repeat("line\n", 2000) {
		t.Errorf("last printed %d bytes: %.40q", len(got), got)
	}
	turn("2", `emit("session.error", { sessionID: "ses_A", error: { name: "MessageAbortedError" } })`)
	r.wantNoAnswer(pane, "(interrupted)")

	files := func() []string {
		found, _ := filepath.Glob(filepath.Dir(r.format(pane, "#{socket_path}")) + "/.agent-state-*/*.jsonl")
		if found == nil { // the socket's path is long
			found, _ = filepath.Glob("/tmp/.agent-state-" + strconv.Itoa(os.Getuid()) + "/" + r.format(pane, "#{pid}") + ".*.jsonl")
		}
		return found
	}()
	if len(files) != 1 {
		t.Fatalf("the transcripts are %q", files)
	}
	info, err := os.Stat(files[0])
	must(t, err)
	if roles := gjson.Get(r.read(files[0]), "..#.role").Raw; roles != `["user","assistant","user"]` || info.Mode() != 0o600 {
		t.Errorf("the transcript has the mode %v and the roles %s", info.Mode(), roles)
	}
	r.tmux("kill-server")
	eventually(t, "the transcript", "", func() string { return r.read(files[0]) })
}
