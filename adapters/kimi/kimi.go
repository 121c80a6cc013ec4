// Package kimi is what the description of kimi cannot say as data.
package kimi

import "tmux-agent-state/adapters/source"

// Extend adds the agent's own sources.
func Extend(*source.Described) {}
