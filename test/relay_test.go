package test

import "testing"

// A person may attach a server from one of its own panes, as with ssh localhost. Its relay then comes back in that pane.
func TestARelayThatComesBackIsNoAgent(t *testing.T) {
	outer := newRig(t)
	inner := anotherRig(t)
	inner.configure("relay = true")
	inner.start(sourceLine())
	agent, pane := inner.window(), outer.window()
	outer.tmux("send-keys", "-t", pane, "TMUX= tmux -S "+quote(inner.socket)+" attach", "Enter")
	wantText(t, "the terminal", "tmux", func() string { return inner.tmux("list-clients", "-F", "#{client_termtype}") })
	link := inner.standIn("ssh", "localhost")
	relayed := "tmux -S " + quote(outer.socket) + " display -p -t " + pane + " '#{pane_path}'"
	link.begin(`while sleep 0.2; do printf '\033]7;%s\033\\\033[22;0t\033[23;0t' "$(` + relayed + `)"; done`)

	inner.report(agent, "blocked", "Run make?")
	outer.wantState(pane, "blocked")
	paths := map[string]bool{}
	eventually(t, "five relays came back", true, func() bool {
		paths[inner.tmux("display-message", "-p", "-t", link.pane, "#{pane_path}")] = true
		return len(paths) > 5
	})
	inner.report(agent, "working")
	outer.wantState(pane, "working")
	inner.wantState(link.pane, "")
}
