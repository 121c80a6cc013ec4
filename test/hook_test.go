package test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var hookPrograms = []string{"agent-hook-claude", "agent-hook-codex", "agent-hook-gemini", "agent-hook-generic", "agent-hook-opencode", "agent-hook-pi"}

const promptPayload = `{"hook_event_name":"UserPromptSubmit"}`

func TestHooksAreSilentWhateverComes(t *testing.T) {
	payloads := map[string]string{
		"nothing": "", "text": "hello", "half": `{"hook_event_name":"Sto`, "a list": "[1]", "binary": "\x00\xff{\x01}",
		"wrong types": `{"hook_event_name":"PermissionRequest","tool_name":[],"tool_input":7,"event":{"type":5}}`,
		"deep":        `{"a":` + strings.Repeat("[", 2<<20) + strings.Repeat("]", 2<<20) + "}",
		"huge":        `{"hook_event_name":"Stop","x":"` + strings.Repeat("x", 17<<20) + `"}`,
	}
	inside := newRig(t)
	for _, r := range []*rig{inside, anotherRig(t)} {
		for _, program := range hookPrograms {
			for name, payload := range payloads {
				if got := r.runWith(payload, program); got != (result{}) {
					t.Errorf("%s given %s: %.200v", program, name, got)
				}
			}
		}
	}
	inside.wantLog("not a JSON object")
}

func TestAHookDoesNotWaitForItsInputToClose(t *testing.T) {
	r := newRig(t)
	claude := r.standIn("claude")
	must(t, syscall.Mkfifo(r.path("input"), 0o600))
	claude.do("exec 7<>input; agent-hook-claude <&7 >said 2>&1; echo $? >>said")
	claude.do("printf %s " + quote("\xef\xbb\xbf"+promptPayload) + " >&7; agent-hook-claude <&7 >>said 2>&1; echo $? >>said")
	if got := r.read("said") + r.format(claude.pane, "#{@agent_state}"); got != "0\n0\nworking" {
		t.Fatalf("got %q", got)
	}
}

func TestAHookGivesUpOnAHungServer(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	must(t, syscall.Kill(r.serverPID, syscall.SIGSTOP))
	claude.do(claude.hookCall("UserPromptSubmit", nil) + " >said 2>&1; echo $? >>said")
	if got := r.read("said"); got != "0\n" {
		t.Fatalf("the hook said %q", got)
	}

	claude.status("busy", "")
	must(t, syscall.Kill(r.serverPID, syscall.SIGCONT))
	r.wantState(claude.pane, "working")
	eventually(t, "reports left behind", 0, func() int { return len(r.ours("agent-report")) })
}

func TestAHookWithoutItsNeighboursIsSilent(t *testing.T) {
	r := newRig(t)
	alone := r.path("agent-hook-generic")
	r.ok("cp", built+"/bin/agent-hook-generic", alone)
	if got := r.runWith(promptPayload, alone, "mine"); got != (result{}) {
		t.Fatalf("got %+v", got)
	}
	r.wantLog("run agent-report")
}

func TestAHookLeavesItsOutputPipesFree(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := r.command(ctx, "agent-hook-generic", "mine")
	command.Stdin = strings.NewReader(promptPayload)
	// Output fails with ErrWaitDelay if the heartbeat that this starts holds the pipe.
	if output, err := command.Output(); err != nil || len(output) > 0 {
		t.Fatalf("output %q, error %v", output, err)
	}
	r.wantState("%0", "working")
}

func TestPayloadsAreLoggedOnlyOnRequest(t *testing.T) {
	r := newRig(t)
	const log = ".local/state/agent-state/payloads"
	r.runWith(promptPayload, "agent-hook-generic", "mine")
	if _, err := os.Stat(r.path(log)); err == nil {
		t.Fatal("a payload was logged unasked")
	}
	r.setenv("AGENT_STATE_LOG_PAYLOADS=1")
	r.runWith(promptPayload, "agent-hook-generic", "mine")
	if info, err := os.Stat(r.path(log)); err != nil || info.Mode().Perm() != 0o600 || !strings.Contains(r.read(log), promptPayload) {
		t.Fatalf("the log is %q, %v", r.read(log), err)
	}
}

func TestAReportNeedsNoFittingTmuxOnItsPath(t *testing.T) {
	r := newRig(t)
	other := r.script("other/tmux", "echo 'server exited unexpectedly' >&2; exit 1")
	for state, path := range map[string]string{"working": "/nonexistent", "idle": filepath.Dir(other)} {
		r.ok("env", "PATH="+path, built+"/bin/agent-report", "%0", state)
		r.wantState("%0", state)
	}
}
