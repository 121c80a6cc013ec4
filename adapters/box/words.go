package box

import "tmux-agent-state/core"

// The agents share these words.
var (
	// Folded is how a box shows a long paste, or one that names a picture.
	Folded = core.NewPattern(`(?is)\[[^\[\]]*(paste|truncated|image)[^\[\]]*\]|📄 #\d+`)
	// UnknownCommand is how an agent refuses a slash command.
	UnknownCommand = core.NewPattern(`(Unknown|Unrecognized) command`)
)
