package core

// Sandboxed returns the agent as it is read in a sandbox. That may hide tmux from a plugin,
// so an agent that has no other authority is read by its screen until a report comes.
func (a Agent) Sandboxed() Agent {
	if a.Watch != nil || a.WatchRemote == nil {
		return a
	}
	a.Watch = func(Process, Getenv) func(View) Evidence {
		read := a.WatchRemote()
		return func(view View) Evidence {
			if view.Pane.Reported() {
				return Evidence{}
			}
			seen := read(view) // the process, not the screen, tells whether it lives
			return Evidence{Claim: seen.Claim, Cause: seen.Cause}
		}
	}
	return a
}
