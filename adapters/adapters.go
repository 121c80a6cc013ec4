// Package adapters lists the agents that we know.
package adapters

import (
	"tmux-agent-state/adapters/claude"
	"tmux-agent-state/adapters/codex"
	"tmux-agent-state/adapters/gemini"
	"tmux-agent-state/adapters/opencode"
	"tmux-agent-state/adapters/pi"
	"tmux-agent-state/adapters/rules"
	"tmux-agent-state/core"
	"tmux-agent-state/core/config"
)

// Native returns the agents that have an adapter of their own.
func Native() []core.Agent {
	return []core.Agent{
		codex.Agent(), // first, because tmux tries the titles in order and this one's changes most often
		claude.Agent(),
		gemini.Agent(),
		opencode.Agent(),
		pi.Agent(),
	}
}

// All returns the native agents, then those that rules define.
func All(settings config.Config) []core.Agent {
	return append(Native(), rules.Agents(settings.Agents)...)
}
