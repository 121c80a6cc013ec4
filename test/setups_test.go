package test

import "testing"

// These are agents as people set them up: with other keys, hidden parts and hooks of their own.

func TestCodexsScreenCannotEndATurnThatAHookOrItsRolloutSaysIsRunning(t *testing.T) {
	r := newRig(t)
	codex := r.standIn("codex")
	codex.title("home")
	codex.show("› hello\n• Line 1\n› Ask Codex to do anything\n  ? for shortcuts")
	r.window()
	r.wantState(codex.pane, "idle")
	codex.hook("UserPromptSubmit", nil)
	r.keepsState(codex.pane, "working")

	const started = `{"payload":{"type":"task_started"}}` + "\n"
	codex.hook("Stop", fields{"transcript_path": r.write("rollout", started)}) // another hook makes it go on
	r.wantSounds(0)
	r.write("rollout", started+`{"payload":{"type":"task_complete"}}`+"\n")
	r.awaitSounds(1)
	r.wantHistory("idle working unseen")
}

func TestGeminiNamesItsSessionAtItsStartAndWorksFromThenIfHeadless(t *testing.T) {
	r := newRig(t)
	for flag, state := range map[string]string{"--yolo": "idle", "-p": "working"} {
		gemini := r.standIn("gemini", flag)
		gemini.hook("SessionStart", fields{"session_id": "session" + flag})
		r.wantState(gemini.pane, state)
		mentions(t, r.ok("agent-state", "list", "--format", "json"), "session"+flag)
	}
}

func TestAQuestionBeforeTheFirstPromptIsADialog(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ title, first, question, message string }{
		"claude": {"", "", "────\n Trust this folder?\n\n ❯ No, exit\n   Yes, I trust this folder\n\n enter to confirm · esc to cancel", "Trust this folder?"},
		"codex":  {"", "idle", "  Hooks need review\n\n› 1. Review hooks\n  2. Trust all and continue\n\n  enter confirm · esc skip", "Hooks need review"},
		"gemini": {"◇  Ready (home)", "idle", " ╭──╮\n │ Do you trust the files? │\n │ │\n │ ● 1. Trust folder │\n │   2. Don't trust │\n ╰──╯", "Do you trust the files?"},
		"pi":     {"", "", "────\n\n Trust project folder?\n\n → Trust\n   Do not trust\n\n ↑↓ navigate  enter select\n\n────", "Trust project folder?"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			agent := r.standIn(name)
			agent.title(c.title)
			agent.show("› Ask Codex to do anything\n >   Type your message") // two of them draw their input box first
			r.window()
			if c.first != "" {
				r.wantState(agent.pane, c.first)
			}
			agent.show(c.question)
			r.want(agent.pane, "#{@agent_state} #{@agent_msg}", "blocked "+c.message)
			mentions(t, r.ok("agent-state", "reply", agent.pane), "2. ")
			r.awaitSounds(1)
			agent.show("")
			r.want(agent.pane, "#{@agent_state}:#{@agent_unseen}", "idle:")
		})
	}
}

func TestAMenuThatThePersonOpensBeforeTheFirstPromptIsNoDialog(t *testing.T) {
	r := newRig(t)
	codex := r.standIn("codex")
	codex.show("› Ask Codex to do anything")
	r.window()
	r.wantState(codex.pane, "idle")
	codex.show("  Select Model\n\n› 1. One\n  2. Two\n\n  enter confirm · esc back")
	r.keepsState(codex.pane, "idle")
}

func TestAPromptQueuedUnderADialogLeavesItsMessage(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	claude.ask("make")
	r.awaitSounds(1)
	claude.hook("UserPromptSubmit", nil)
	steadily(t, "the pane", "blocked Bash: make", func() string { return r.format(claude.pane, "#{@agent_state} #{@agent_msg}") })
}
