package adapters

import "tmux-agent-state/core"

// Generic returns the agent of agent-hook-generic.
func Generic() core.Agent { return build(read("generic.toml")) }

// DescribedDialogs returns the reader of [[dialogs]] rows.
var DescribedDialogs = describedDialogs
