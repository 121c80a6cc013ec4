package test

import (
	"context"
	"testing"
)

func TestAControlClientOnATerminalSeesItsWindow(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\nterminal = true\n")
	behind := r.window()
	c := r.attachWith([]string{"-CC"}, "main")
	for _, pane := range []string{"%0", behind} {
		r.report(pane, "working")
		r.report(pane, "idle")
	}
	r.wantSounds(1)
	r.want("%0", "#{@agent_unseen}", "")
	r.want(behind, "#{@agent_unseen}", "1")
	c.press("select-window -t " + behind + "\n")
	r.want(behind, "#{@agent_unseen}", "")
	omits(t, c.received(), "\a", "\x1b]")

	doctor := r.run("agent-state", "doctor").stdout
	mentions(t, doctor, "control mode")
	omits(t, doctor, "the mark is drawn")
}

func TestAControlClientWithNoTerminalIsNobody(t *testing.T) {
	r := newRig(t)
	tool := r.command(context.Background(), "env", "TMUX=", "tmux", "-S", r.socket, "-C", "attach-session", "-t", "main")
	input, err := tool.StdinPipe()
	must(t, err)
	must(t, tool.Start())
	defer func() { _ = tool.Wait() }()
	defer input.Close()
	r.want("%0", "#{session_attached}", "1")
	r.report("%0", "working")
	r.report("%0", "idle")
	r.awaitSounds(1)
	r.want("%0", "#{@agent_unseen}", "1")
	mentions(t, r.run("agent-state", "doctor").stdout, "the mark is drawn")
	mentions(t, r.ok("agent-state", "focus", r.waiter("other", "api", "idle", 1)), "No client is attached")
}
