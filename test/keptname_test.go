package test

import "testing"

func TestARunningAgentKeepsItsName(t *testing.T) {
	r := newRig(t)
	older, api := r.in("web", "job"), r.in("api", "job")
	r.want(api, "#{!=:#{@agent_held_name},}", "1")
	second, windowed := r.in("api", "job"), r.in("docs", "job", "-n", "api")
	r.tmux("rename-window", "-t", older, "api")
	r.wantTarget("api", api)
	for _, pane := range []string{older, second, windowed} {
		r.wantTarget("api"+pane, pane)
		r.want(pane, "#{@agent_alias}", "api"+pane)
	}
	r.exits(1, "the agent in "+api+" is called api", r.run("agent-state", "name", second, "api"))

	r.report(api, "gone")
	r.exits(5, "is not the agent that had this name", r.run("agent-state", "wait", "api"))
	r.ok("agent-state", "name", windowed, "api")
	r.wantTarget("api", windowed)
}
