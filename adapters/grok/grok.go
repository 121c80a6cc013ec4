// Package grok is what the description of grok cannot say as data.
package grok

import "tmux-agent-state/adapters/source"

// Extend adds the agent's own sources.
func Extend(*source.Described) {}
