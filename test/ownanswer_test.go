package test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// converse adds lines to a Claude Code's transcript. Each is "prompt: …", "answer: …", or "aside: …" for words before a tool call.
func (s *standIn) converse(lines ...string) {
	file := ".claude/projects/p/s" + strconv.Itoa(s.pid) + ".jsonl"
	text := s.r.read(file)
	for _, line := range lines {
		kind, words, _ := strings.Cut(line, ": ")
		shape := map[string]string{
			"prompt": `"type":"user","origin":{"kind":"human"},"message":{"content":%q}`,
			"answer": `"type":"assistant","message":{"stop_reason":"end_turn","content":[{"type":"text","text":%q}]}`,
			"aside":  `"type":"assistant","message":{"stop_reason":"tool_use","content":[{"type":"text","text":%q}]}`,
		}[kind]
		text += fmt.Sprintf(`{"timestamp":%q,`+shape+"}\n", time.Now().Format(time.RFC3339Nano), words)
	}
	s.r.write(file, text)
}

func TestSendWaitPrintsTheAnswerToItsOwnPrompt(t *testing.T) {
	t.Parallel()
	for name, story := range map[string]struct {
		text  string
		lines []string
		code  int
		out   string
	}{
		"alone":                 {"go", []string{"prompt: go", "aside: Looking", "answer: Mine"}, 0, "Mine"},
		"a queued remark":       {"go", []string{"prompt: go", "answer: Mine", "prompt: go on", "answer: Other"}, 0, "Mine"},
		"a steering one":        {"go", []string{"prompt: go", "aside: Looking", "prompt: stop", "answer: Other"}, 4, ""},
		"refused":               {"go", nil, 4, ""},
		"refused, and a remark": {"go", []string{"prompt: stop", "answer: Other"}, 4, ""},
		"a command":             {"/compact", nil, 0, ""},
		"a command that asks":   {"/review", []string{"answer: Mine"}, 0, "Mine"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			agent := r.typeable()
			agent.converse("prompt: go", "answer: Before")
			agent.takePrompt()
			sending := r.meanwhile("send", "--wait", agent.pane, story.text)
			r.wantState(agent.pane, "working")
			r.exits(124, "", r.run("agent-state", "wait", "--timeout", "500ms", agent.pane))
			agent.converse(story.lines...)
			agent.endTurn("Stop", "")
			if got := sending(); got.code != story.code || strings.TrimSpace(got.stdout) != story.out {
				t.Errorf("got %+v, want exit %d and %q", got, story.code, story.out)
			}
		})
	}
}

func TestWithNoTranscriptAnAnswerIsWithheldIfSomebodyTyped(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	agent.takePrompt()
	sending := r.meanwhile("send", "--wait", agent.pane, "go")
	r.wantState(agent.pane, "working")
	for _, box := range []string{"", "a remark", ""} {
		agent.do(drawBox("❯", box))
		r.exits(124, "", r.run("agent-state", "wait", "--timeout", "1s", agent.pane))
	}
	agent.endTurn("Stop", "About your remark.")
	r.exits(4, "another was typed", sending())
}

func TestTheLastAnswerEndsWithItsConversation(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	agent.prompt()
	agent.converse("prompt: go", "answer: Before")
	agent.endTurn("Stop", "Before")
	r.exits(0, "done", r.run("agent-state", "wait", agent.pane))
	open := func(session string) {
		r.write(agent.sessionFile(), fmt.Sprintf(`{"pid":%d,"sessionId":%q,"status":"idle"}`, agent.pid, session))
		eventually(t, "the list", fmt.Sprintf(`[%q,"",""]`, session), func() string {
			return r.listed("agents.0.[session_id,outcome,answer]")
		})
	}
	open("blank")
	r.wantNoAnswer(agent.pane, "no answer yet")
	r.write(".claude/projects/p/old.jsonl",
		`{"timestamp":"2020-01-01T00:00:00Z","type":"assistant","message":{"content":[{"type":"text","text":"Long ago"}]}}`)
	open("old")
	r.exits(0, "Long ago", r.run("agent-state", "last", agent.pane))
}

func TestSendWaitsForAnAgentThatIsStarting(t *testing.T) {
	r := newRig(t)
	pane := r.window("-n", "api")
	r.exits(5, "no agent", r.run("agent-state", "send", "api", "go"))
	r.exits(5, "no agent", r.run("agent-state", "send", "--timeout", "1h", "nobody", "go"))
	r.exits(124, "no agent has started", r.run("agent-state", "send", "--timeout", "300ms", "api", "go"))
	sending := r.meanwhile("send", "--timeout", "60s", "api", "go")
	agent := r.newStandIn("claude")
	agent.startIn(pane, agent.commandLine())
	agent.status("idle", "")
	r.wantState(pane, "idle")
	agent.do("stty -icanon -echo -icrnl; " + drawBox("❯", ""))
	agent.takePrompt()
	r.exits(0, "", sending())
}

func TestASandboxThatHidesTheServerIsNamed(t *testing.T) {
	r := newRig(t)
	got := r.run("env", "CODEX_SANDBOX_NETWORK_DISABLED=1", "TMUX="+r.path("hidden")+",1,0", "agent-state", "list")
	r.exits(1, "Codex's sandbox", got)
}
