//go:build live

package live

import (
	"strings"
	"time"
)

// scenario is something that a user does. Its name is also that of its recording.
type scenario struct {
	name    string
	sample  bool                // it runs under -short
	applies func(a *agent) bool // nil for every agent
	play    func(p *pane)

	needsNtfy bool
}

// Which sounds are due follows from the states and keys that a scenario notes: see dueSounds.
var scenarios = []scenario{
	{name: "plain", play: func(p *pane) {
		p.start()
		p.ask("plain")
		p.finish(lastWords)
	}},
	{name: "approve", sample: true, play: func(p *pane) {
		p.start()
		p.ask("command")
		p.awaitPermission(shortCommand)
		p.accept()
		p.finish(lastWords)
	}},
	{name: "reply", applies: func(*agent) bool { return !*record }, play: func(p *pane) {
		p.start()
		p.ask("command")
		p.awaitPermission(shortCommand)
		p.reply("1")
		p.finish(lastWords)
	}},
	{name: "send-and-wait", applies: func(*agent) bool { return !*record }, play: func(p *pane) {
		p.start()
		p.send("command")
		p.awaitPermission(shortCommand)
		p.agentState(3, "wait", p.id)
		p.agentState(3, "send", p.id, "1")
		p.reply("1")
		p.agentState(0, "wait", "--timeout", "1m", p.id)
		p.finish(lastWords)
		if answer := p.agentState(0, "last", p.id); !strings.Contains(answer, lastWords) && !*noHooks {
			p.t.Errorf("the last answer is %q", answer)
		}
	}},
	{name: "deny", play: func(p *pane) {
		p.start()
		p.ask("command")
		p.awaitPermission(shortCommand)
		p.deny()
		p.hold(3 * time.Second) // past Claude Code's late notice of the dialog
	}},
	{name: "interrupt-early", play: func(p *pane) {
		p.start()
		p.begin("silent")
		p.is(working, typingPause)
		p.interrupt()
	}},
	{name: "interrupt-stream", sample: true, play: func(p *pane) {
		p.start()
		p.ask("endless")
		p.await(refrain)
		p.interrupt()
	}},
	{name: "interrupt-tool", play: func(p *pane) {
		p.start()
		p.ask("long-command")
		p.awaitPermission(longCommand)
		p.accept()
		p.interrupt()
	}},
	{name: "ask-question", play: func(p *pane) {
		p.start()
		p.allowQuestions()
		p.ask("question")
		p.awaitQuestion()
		p.accept()
		p.finish(lastWords)
	}},
	{name: "subagent", applies: func(a *agent) bool { return a.tools.delegate != nil }, play: func(p *pane) {
		p.start()
		p.ask("delegate")
		p.awaitPermission(shortCommand)
		p.accept()
		p.finish(lastWords)
	}},
	{name: "api-error", play: func(p *pane) {
		p.start()
		p.ask("failure")
		p.finish(refusal)
	}},
	{name: "kill", play: func(p *pane) {
		p.start()
		p.ask("endless")
		p.kill()
	}},
	{name: "background", applies: func(a *agent) bool { return a == claude }, play: func(p *pane) {
		p.start()
		p.press("Left")
		p.await("moved to the background")
		p.is(idle, holdForSound)
		p.press("Escape")
		p.is(idle, holdForSound)
		p.ask("command")
		p.awaitPermission(shortCommand)
		p.accept()
		p.finish(lastWords)
	}},
	{name: "ssh", sample: true, applies: func(a *agent) bool { return a == claude && !*record && canServeSSH() }, play: func(p *pane) {
		p.logIn()
		p.start()
		p.ask("command")
		p.awaitDialog(p.agent.screen.permission, event{State: blocked})
		p.wantListed("host", farHost)
		p.reply("1")
		p.finish(lastWords)
		p.wantListed("state", idle)
		p.kill() // ssh, which leaves the agent's title and screen behind
		p.wantListed("state")
	}},
	{name: "phone", sample: true, needsNtfy: true, applies: func(a *agent) bool { return a == claude && !*record }, play: func(p *pane) {
		topic := p.serveNtfy()
		p.start()
		p.ask("command")
		p.awaitPermission(shortCommand)
		p.tap(topic, shortCommand, "Allow once")
		p.finish(lastWords)
		p.awaitMessage(topic, "Done: allowed once.")
	}},
	{name: "two-panes", play: func(p *pane) {
		// The other one starts first, so Codex's daemon runs every hook with that pane's environment.
		other := p.newPane()
		other.start()
		p.start()
		p.ask("command")
		p.awaitPermission(shortCommand)
		other.ask("plain")
		other.finish(lastWords)
		p.accept()
		p.finish(lastWords)
	}},
}
