package source

import "tmux-agent-state/core"

// TellShells adds to the agent's Usage whether it has left a shell running. runs is asked only about an idle agent.
func (d *Described) TellShells(runs func(core.Pane, core.Getenv) bool) {
	read := d.Agent.Usage
	d.Agent.Usage = func(pane core.Pane, getenv core.Getenv) core.Usage {
		usage := pane.Usage
		if read != nil {
			usage = read(pane, getenv)
		}
		usage.ShellRuns = pane.State() == core.Idle && runs(pane, getenv)
		return usage
	}
}
