package test

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func (r *rig) claude() *standIn {
	r.t.Helper()
	claude := r.standIn("claude")
	claude.status("idle", "")
	claude.hook("SessionStart", fields{"source": "startup"})
	r.want(claude.pane, "#{@agent_name} #{@agent_state}", "claude idle")
	return claude
}

// prompt starts a turn as Claude Code does: the hook, then the file.
func (s *standIn) prompt() {
	s.r.t.Helper()
	s.hook("UserPromptSubmit", nil)
	s.status("busy", "")
}

func (s *standIn) ask(command string) {
	s.r.t.Helper()
	s.hook("PermissionRequest", bash(command))
	s.status("waiting", "permission prompt")
}

func TestClaudeApprovedThenFinished(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	claude.ask("make test")
	r.want(claude.pane, "#{@agent_state} #{@agent_msg}", "blocked Bash: make test")
	r.wantSounds(1)

	claude.status("busy", "") // approving fires no hook
	r.want(claude.pane, "#{@agent_state} #{@agent_msg}", "working ")

	claude.hook("Stop", fields{"background_tasks": []fields{{"type": "shell"}}})
	claude.status("shell", "")
	r.want(claude.pane, "#{@agent_state} #{@agent_unseen}", "idle 1")
	claude.hook("Notification", fields{"notification_type": "idle_prompt"})
	r.wantSounds(2)
	r.want(claude.pane, "#{@agent_state} #{@agent_unseen}", "idle 1")
}

func TestClaudeInterruptedIsQuiet(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	r.keepsState(claude.pane, "working")
	claude.status("idle", "")
	r.want(claude.pane, "#{@agent_state}:#{@agent_unseen}", "idle:")
	r.wantSounds(0)
}

func TestAGlanceLeavesADialogBlocked(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	claude := r.claude()
	claude.prompt()
	claude.ask("make")
	r.tmux("select-window", "-t", claude.pane)
	claude.hook("PostToolUse", bash("another tool"))
	r.keepsState(claude.pane, "blocked")
}

func TestCompactionAndSubagentsDoNotEndTheTurn(t *testing.T) {
	r := newRig(t)
	claude := r.standIn("claude") // with no session file to mend a wrong report
	claude.hook("UserPromptSubmit", nil)
	claude.hook("SessionStart", fields{"source": "compact"})
	claude.hook("Stop", fields{"background_tasks": []fields{{"type": "shell"}, {"type": "subagent"}}})
	claude.hook("SubagentStop", fields{"agent_id": "a1"})
	claude.hook("StopFailure", fields{"agent_id": "a1"})
	r.keepsState(claude.pane, "working")
	r.wantSounds(0)
}

func TestClaudeByHooksAlone(t *testing.T) {
	r := newRig(t)
	claude := r.standIn("claude")
	claude.hook("UserPromptSubmit", nil)
	claude.hook("PermissionRequest", bash("make"))
	claude.hook("PostToolUse", bash("ls"))
	r.keepsState(claude.pane, "blocked")
	claude.hook("PostToolUse", bash("make"))
	r.wantState(claude.pane, "working")
	claude.hook("StopFailure", fields{"last_assistant_message": "API Error: 529"})
	r.want(claude.pane, "#{@agent_state} #{@agent_msg}", "idle API Error: 529")
	claude.hook("SessionEnd", fields{"reason": "prompt_input_exit"})
	r.want(claude.pane, "#{@agent_state}#{@agent_name}", "")
}

func TestTheProcessOutranksTheSessionFile(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	claude.signal(syscall.SIGSTOP)
	r.keepsState(claude.pane, "")
	claude.signal(syscall.SIGCONT)
	r.wantState(claude.pane, "working")
	r.wantSounds(0)
	claude.signal(syscall.SIGKILL)
	r.keepsState(claude.pane, "")
	r.wantSounds(1)
}

func TestANestedAgentLeavesThePaneAlone(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	for _, name := range []string{"claude", "codex"} {
		nested := r.newStandIn(name)
		claude.do("CLAUDE_CODE_ENTRYPOINT=sdk-cli " + nested.commandLine() + " &")
		nested.await(claude.pane)
		nested.hook("UserPromptSubmit", nil)
		nested.hook("Stop", nil)
		nested.hook("SessionEnd", nil)
		if got := r.format(claude.pane, "#{@agent_name} #{@agent_state}"); got != "claude working" {
			t.Fatalf("after a nested %s the pane is %q", name, got)
		}
	}
	r.wantSounds(0)
}

func TestAHookFromElsewhereMarksNoPane(t *testing.T) {
	r := newRig(t)
	claude := r.standIn("claude")
	claude.do("export TMUX_PANE=%0")
	claude.hook("UserPromptSubmit", nil)
	r.runWith(`{"hook_event_name":"UserPromptSubmit"}`, "agent-hook-claude") // as from an editor that was started in %0
	if got := r.format("%0", "#{@agent_state}"); got != "" {
		t.Fatalf("pane %%0 is %q", got)
	}
	r.wantLog("does not run in the pane")
}

func TestClaudeInAnotherConfigFolder(t *testing.T) {
	r := newRig(t)
	claude := r.newStandIn("claude")
	claude.startIn(r.window(), "CLAUDE_CONFIG_DIR=$HOME/work/.claude "+claude.commandLine())
	claude.status("busy", "")
	must(t, os.MkdirAll(r.path("work"), 0o700))
	must(t, os.Rename(r.path(".claude"), r.path("work/.claude")))
	claude.hook("SessionStart", nil)
	r.keepsState(claude.pane, "working")
}

func TestAClaudeSessionThatMovedToTheBackgroundIsFollowed(t *testing.T) {
	r := newRig(t)
	claude, job, other := r.claude(), &standIn{r: r}, &standIn{r: r}
	for _, process := range []*standIn{other, job} {
		command := r.command(t.Context(), "sh", "-c", "exec sleep 600")
		must(t, command.Start())
		process.pid = command.Process.Pid
		go command.Wait() //nolint:errcheck // it is killed
	}
	r.write(other.sessionFile(), `{"sessionId":"o","jobId":"other","status":"idle"}`)
	claude.prompt()
	parked := r.write(claude.sessionFile(), `{"sessionId":"s","status":"busy","parkedJobId":"mine"}`)
	r.keepsState(claude.pane, "working")

	r.write(job.sessionFile(), `{"sessionId":"j","jobId":"mine","status":"waiting"}`)
	r.wantState(claude.pane, "blocked")
	r.write(job.sessionFile(), `{"sessionId":"j","jobId":"mine","status":"busy"}`)
	r.wantState(claude.pane, "working")

	must(t, os.Chtimes(parked, time.Time{}, time.Now().Add(-time.Minute)))
	job.signal(syscall.SIGKILL)
	r.wantState(claude.pane, "idle")
}

func TestAQuestionCanCountAsBlocked(t *testing.T) {
	r := newRig(t)
	r.configure("question_is_blocked = true")
	r.attach("main")
	claude := r.claude()
	claude.prompt()
	claude.hook("Stop", fields{"last_assistant_message": "There are two ways. Which one do you want?"})
	claude.status("idle", "")
	r.keepsState(claude.pane, "blocked")
	r.want(claude.pane, "#{@agent_msg}", "Which one do you want?")
	r.wantSounds(1)

	r.tmux("select-window", "-t", claude.pane)
	r.wantState(claude.pane, "idle")
}

func TestAShellThatReportsDoesNotHoldItsPane(t *testing.T) {
	r := newRig(t)
	claude := r.newStandIn("claude")
	claude.startIn(r.window(), `agent-report --agent shell --pid $$ "" idle; `+claude.commandLine())
	claude.hook("UserPromptSubmit", nil)
	r.want(claude.pane, "#{@agent_name} #{@agent_state}", "claude working")
}

func TestAScriptThatAnAgentRunsCannotEndItsTurn(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	claude.do(`agent-report --agent make "" blocked; agent-report "" idle`)
	r.want(claude.pane, "#{@agent_name} #{@agent_state}", "claude working")
	r.wantSounds(0)
	claude.do(`agent-report "" gone`)
	r.wantState(claude.pane, "working")
}

func TestAnIdleToolDoesNotHoldThePaneOfAnAgentBeneathIt(t *testing.T) {
	r := newRig(t)
	editor, claude := r.standIn("editor"), r.newStandIn("claude")
	editor.do(`echo '{"event":"Stop"}' | agent-hook-generic tool; ` + claude.commandLine() + " &")
	claude.await(editor.pane)
	claude.hook("UserPromptSubmit", nil)
	r.want(claude.pane, "#{@agent_name} #{@agent_state}", "claude working")
}
