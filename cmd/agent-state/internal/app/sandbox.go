package app

import "tmux-agent-state/tmux"

// SandboxAdvice says what to do if a sandbox may be why a call of tmux has failed, and is otherwise "".
// Its reader is usually the agent that ran the command.
func (a App) SandboxAdvice(err error) string {
	switch {
	case a.Getenv("CODEX_SANDBOX") != "" || a.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") != "":
		return "Codex's sandbox keeps its commands from tmux's socket, so ask for approval to run this command outside the sandbox"
	case tmux.Forbidden(err):
		return "a sandbox may be keeping this command from tmux's socket; if so, run the command outside the sandbox"
	}
	return ""
}
