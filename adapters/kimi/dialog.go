package kimi

import "tmux-agent-state/core"

// Dialog reads the dialog that a screen ends in.
func Dialog(string) (core.Dialog, bool) { return core.Dialog{}, false }
