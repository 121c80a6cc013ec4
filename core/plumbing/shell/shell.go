// Package shell writes words for a shell.
package shell

import (
	"strings"

	"tmux-agent-state/core"
)

var plain = core.NewPattern(`\A[\w/.-][\w/.=:,+@-]*\z`)

// Quote returns a word as sh, bash, zsh and fish all read it back. In fish a backslash escapes in single quotes too.
func Quote(word string) string {
	if plain.Match(word) {
		return word
	}
	return "'" + strings.NewReplacer(`'`, `'"'"'`, `\`, `'"\\"'`).Replace(word) + "'"
}
