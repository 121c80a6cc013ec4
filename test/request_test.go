package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// tallDialog is Claude Code's, when only the end of a request fits the pane.
func tallDialog(end, question string) string {
	return end + "\n╌╌╌╌\n " + question + "\n ❯ 1. Yes\n   2. No\n ↑ 31 more lines\n esc to cancel\n"
}

func (r *rig) dialog(pane string) gjson.Result {
	r.t.Helper()
	return gjson.Parse(r.ok("agent-state", "reply", pane, "--format", "json"))
}

func (r *rig) requestFiles() []string {
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(r.tmux("display", "-p", "#{socket_path}")), ".agent-state-*", "*.request-*"))
	return files
}

func TestARequestThatTheScreenCutsIsShownWholeAndGoesWithItsDialog(t *testing.T) {
	r := newRig(t)
	agent := r.claude()
	agent.do("stty -icanon -echo -icrnl")
	agent.show(tallDialog(" │ echo last", "Do you want to proceed?"))
	agent.ask("rm -r \u202ehidden\x1b[2K\necho last")
	shown := r.dialog(agent.pane)
	mentions(t, shown.Get("text").Str, "$ rm -r <U+202E>hidden<U+001B>[2K\necho last")
	listed := gjson.Get(r.ok("agent-state", "list", "--format", "json"), "agents.0.dialog").Str
	if !shown.Get("whole").Bool() || listed == "" || listed != shown.Get("dialog").Str || shown.Get("options.#.kind").Raw != `["allow","deny"]` {
		t.Errorf("the list has the dialog %q, and reply %s", listed, shown)
	}
	if info, err := os.Stat(strings.Join(r.requestFiles(), " ")); err != nil || info.Mode() != 0o600 {
		t.Errorf("the request's file: %v, %v", info, err)
	}
	agent.onKey(1, "Running")
	mentions(t, r.ok("agent-state", "reply", agent.pane, "1"), "1. Yes", "Bash: rm -r")
	agent.status("busy", "")
	eventually(t, "the requests' files", 0, func() int { return len(r.requestFiles()) })
}

func TestWhatIsNotWholeCanOnlyBeDenied(t *testing.T) {
	r := newRig(t)
	agent := r.asking() // its hook has told of another command
	agent.show(tallDialog(" │ echo last", "Do you want to proceed?"))
	mentions(t, r.ok("agent-state", "reply", agent.pane), "can only be denied", "agent-state focus "+agent.pane)
	r.exits(1, "whole request", r.run("agent-state", "reply", agent.pane, "1", "--dialog", r.dialog(agent.pane).Get("dialog").Str))
	agent.onKey(1, "Denied")
	r.ok("setsid", "-w", "agent-state", "reply", agent.pane, "2")
	agent.wantTyped("2")
}

func TestAnApprovalNeedsTheDialogThatItsCallerHasSeen(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	first := r.dialog(agent.pane).Get("dialog").Str
	agent.ask("make test") // the person has answered, and it asks the same again
	r.exits(1, "has changed", r.run("agent-state", "reply", agent.pane, "1", "--dialog", first))
	r.run("setsid", "-w", "agent-state", "wait", agent.pane)
	r.exits(1, "had not been shown", r.run("agent-state", "reply", agent.pane, "1"))
	agent.show(claudeDialog("rm -r build")) // no hook tells of this one
	unseen := r.run("agent-state", "reply", agent.pane, "1")
	r.exits(1, "had not been shown", unseen)
	mentions(t, unseen.stdout, "rm -r build")
	agent.onKey(1, "Running")
	r.ok("agent-state", "reply", agent.pane, "1")
	agent.wantTyped("1")
}

func TestReplyTicksExactlyTheBoxesNamed(t *testing.T) {
	boxes := func(ticks string) string {
		return fmt.Sprintf("────────\n  Ask  Fruit   Submit\n\n  Which?\n  ❯ 1. [%c] Apple\n    2. [%c] Pear\n    3. [%c] Plum\n\n  space to toggle · esc to cancel\n",
			ticks[0], ticks[1], ticks[2])
	}
	r := newRig(t)
	agent := r.asking()
	agent.show(boxes("xx "))
	mentions(t, r.ok("agent-state", "reply", agent.pane), "2. [x] Pear", "3. [ ] Plum")
	agent.onKey(1, boxes("x  "))
	agent.onKey(1, boxes("x x"))
	agent.onKey(3, "Submitted")
	r.ok("agent-state", "reply", agent.pane, "1,3")
	agent.wantTyped("23\x1b[C")
}

// BenchmarkReply measures how long reply takes to print a diff of 1 MB.
func BenchmarkReply(b *testing.B) {
	r := newRig(b)
	agent := r.claude()
	agent.show(tallDialog("  20000 the last line", "Do you want to create big.txt?"))
	content := strings.Repeat(`a line of a file that has fifty characters in it.\n`, 20_000) + "the last line"
	r.write("payload", `{"hook_event_name":"PermissionRequest","tool_name":"Write","tool_input":{"file_path":"big.txt","content":"`+content+`"}}`)
	agent.do("CLAUDE_PID=$$ agent-hook-claude <" + quote(r.path("payload")))
	agent.status("waiting", "permission prompt")
	if size := len(r.ok("agent-state", "reply", agent.pane)); size < 1e6 {
		b.Fatalf("it printed %d bytes", size)
	}
	times := medians(map[string]func() time.Duration{
		"display": func() time.Duration { return r.timed("x", tmuxPath, "display", "-p", "x") },
		"reply":   func() time.Duration { return r.timed("To answer", "agent-state", "reply", agent.pane) },
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times["reply"], "ms")
	b.ReportMetric(times["reply"]/times["display"], "x-display")
}
