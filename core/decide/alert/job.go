package alert

import "tmux-agent-state/tmux"

// Job is an Alert, and what agent-alert must know of the server to deliver it.
type Job struct {
	Alert
	Clients []tmux.Client
	TmuxEnv map[string]string
	// Relayed means that every client is in a pane of a tmux that has been handed the alert, and will sound it.
	Relayed bool
	// Troubles names the channels that are known to fail, and "quota" while ntfy's is short.
	Troubles []string
}
