package test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"tmux-agent-state/core/observe/proc"
)

const bwrap = "bwrap --dev-bind / / --unshare-pid --proc /proc --die-with-parent"

// sandboxed starts a stand-in through a sandbox's command. Its pid is the one that we see.
func (r *rig) sandboxed(name, sandbox string) *standIn {
	r.t.Helper()
	if got := r.run("sh", "-c", sandbox+" true"); got.code != 0 {
		r.t.Skipf("%s is missing, or this system allows no namespaces: %s", strings.Fields(sandbox)[0], got.stderr)
	}
	s := r.newStandIn(name)
	// It may have no /dev/tty to open, so it keeps the terminal as its input.
	r.write(s.dir+"/"+name, strings.NewReplacer(" </dev/tty", "", "read -r step", "step=$(head -n 1 <&3)", "done <>", "done 3<>").Replace(r.read(s.dir+"/"+name)))
	s.startIn(r.window(), sandbox+" "+s.commandLine())
	inner := s.pid
	s.pid = 0
	for _, process := range r.ours(name) {
		if process.Path() == s.dir+"/"+name && proc.InnerPID(process.PID) == inner {
			s.pid = process.PID
		}
	}
	if s.pid == 0 {
		r.t.Fatal("the stand-in is not among our processes")
	}
	return s
}

// statusInside writes Claude Code's session file from within the sandbox.
func (s *standIn) statusInside(status string) {
	s.r.t.Helper()
	s.do(fmt.Sprintf(`mkdir -p ~/.claude/sessions; echo '{"sessionId":"s1","status":"%s","statusUpdatedAt":%d}' >~/.claude/sessions/$$.json`, status, time.Now().UnixMilli()))
}

func TestClaudeInASandbox(t *testing.T) {
	t.Parallel()
	for name, sandbox := range map[string]string{
		"own pids":          bwrap,
		"no terminal":       bwrap + " --new-session",
		"private files":     bwrap + " --tmpfs ~/.claude",
		"only own mounts":   "bwrap --dev-bind / / --die-with-parent --tmpfs ~/.claude",
		"the host's /proc":  "unshare --map-root-user --pid --fork --kill-child",
		"a user of its own": "unshare --map-root-user --pid --fork --kill-child --mount-proc",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.configure("discover = false\n")
			claude := r.sandboxed("claude", sandbox)
			claude.statusInside("idle")
			claude.hook("UserPromptSubmit", nil)
			claude.statusInside("busy")
			claude.hook("PermissionRequest", bash("echo '#(x)' $HOME"))
			claude.statusInside("waiting")
			r.want(claude.pane, "#{@agent_name} #{@agent_state} #{m:*'*(x)' *HOME,#{@agent_msg}}", "claude blocked 1")
			r.awaitSounds(1)
			if proc.Sandboxed(r.heartbeat()) {
				t.Error("the heartbeat runs in the sandbox")
			}
			claude.statusInside("busy") // approving fires no hook
			r.wantState(claude.pane, "working")
			claude.signal(syscall.SIGSTOP)
			r.wantState(claude.pane, "")
			claude.signal(syscall.SIGKILL)
			if left := r.tmux("list-buffers") + r.log(); left != "" {
				t.Errorf("left behind: %s", left)
			}
		})
	}
}

func TestASandboxedAgentIsFoundWithNoHookAndNotLetOutByRestore(t *testing.T) {
	r := newRig(t)
	wrapper := r.script("claude", bwrap+` --new-session --tmpfs ~/.claude "$@"; exit`)
	claude := r.sandboxed("claude", wrapper)
	claude.statusInside("busy")
	r.ok("agent-heartbeat")
	r.want(claude.pane, "#{@agent_name} #{@agent_state}", "claude working")
	claude.statusInside("waiting")
	r.awaitSounds(1)
	wantText(t, "the files", "its own mnt namespace", r.kept)
	claude.signal(syscall.SIGKILL)
	r.want(claude.pane, "#{==:#{@agent_state},blocked}", "0")
	r.restart()
	r.restoreFails("Held back")
}

func TestAScriptInASandboxNamesItsOwnPID(t *testing.T) {
	r := newRig(t)
	script := r.sandboxed("deploy", bwrap)
	script.do(`agent-report %99 working 2>~/said; echo $? >>~/said; agent-report --pid $$ %0 working`)
	wantText(t, "the error", "can't find pane: %99\n1\n", func() string { return r.read("said") })
	r.keepsState("%0", "working")
	script.signal(syscall.SIGKILL)
	r.wantState("%0", "")
}

func TestASandboxedAgentCannotReportOnAnotherPane(t *testing.T) {
	r := newRig(t)
	claude := r.sandboxed("claude", bwrap+" --setenv TMUX_PANE %0")
	claude.hook("UserPromptSubmit", nil)
	r.wantLog("does not run in the pane")
	r.wantState("%0", "")
}

func TestTwoSandboxesWithOneSessionFileDoNotShowEachOther(t *testing.T) {
	r := newRig(t)
	first := r.sandboxed("claude", bwrap)
	first.statusInside("idle")
	second := r.sandboxed("claude", bwrap)
	second.statusInside("idle")
	second.hook("SessionStart", fields{"source": "startup"})
	r.wantState(second.pane, "idle")
	first.statusInside("waiting")
	r.keepsState(second.pane, "idle")
}

func TestAPluginInASandbox(t *testing.T) {
	r := newRig(t)
	opencode := r.sandboxed("opencode", bwrap)
	opencode.do(`mkfifo ~/events; agent-hook-opencode <~/events & exec 4>~/events`)
	opencode.do(`echo '{"hook":"event","event":{"type":"session.status","properties":{"sessionID":"a","status":{"type":"busy"}}}}' >&4`)
	r.want(opencode.pane, "#{@agent_name} #{@agent_state}", "opencode working")
	opencode.signal(syscall.SIGSTOP)
	r.wantState(opencode.pane, "")
	opencode.signal(syscall.SIGCONT)
	r.wantState(opencode.pane, "working")
	opencode.do(`echo '{"hook":"event","event":{"type":"session.idle","properties":{"sessionID":"a"}}}' >&4`)
	r.wantState(opencode.pane, "idle")
	r.awaitSounds(1)
}
