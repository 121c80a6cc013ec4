package core

import "testing"

func TestASandboxedAgentIsReadByItsScreenUntilItReports(t *testing.T) {
	agent := Agent{WatchRemote: func() func(View) Evidence {
		return func(View) Evidence { return Evidence{Claim: Claim{State: Working}, Tracked: true} }
	}}
	read := agent.Sandboxed().Watch(Process{}, nil)
	var view View
	if got := read(view); got != (Evidence{Claim: Claim{State: Working}}) {
		t.Errorf("before a report: %+v", got)
	}
	view.Pane.Last.At = 1
	if got := read(view); got != (Evidence{}) {
		t.Errorf("after a report: %+v", got)
	}
}
