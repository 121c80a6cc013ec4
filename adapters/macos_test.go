package adapters_test

import (
	"strings"
	"testing"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/adapters/table"
)

func TestClaudeIsReadAlikeWithTheBulletOfMacOS(t *testing.T) {
	claude := source.Describe(new(shipped.Find("claude")), table.Claude())
	box := "\n" + strings.Repeat("─", 40) + "\n❯ "
	for _, bullet := range []string{"●", "⏺"} {
		failure := "❯ go\n" + bullet + " API Error: 500\n"
		if claim, ended := claude.TurnEnd(failure + box); !ended || !claim.Outcome.IsFailure() {
			t.Errorf("%s: an error is read as %+v", bullet, claim)
		}
		if claim, ended := claude.TurnEnd(failure + bullet + " Trying again.\n" + box); ended {
			t.Errorf("%s: a turn that went on has ended in %+v", bullet, claim)
		}
	}
}
