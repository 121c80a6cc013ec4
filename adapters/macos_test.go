package adapters_test

import (
	"strings"
	"testing"
)

// Behind a link only the screen tells, so every use of the bullet counts.
func TestClaudeIsReadAlikeWithTheBulletOfMacOS(t *testing.T) {
	for _, name := range []string{"claude/api-gives-up", "claude/api-error", "claude/interrupt-tool", "claude/approve"} {
		events := load(t, name)
		want := playRemote(t, events)
		got := playRemote(t, edited(events, "screen", "text", strings.NewReplacer("●", "⏺").Replace))
		for _, shown := range want.shown {
			if mac := got.at(shown.ms); mac.Phase != want.at(shown.ms).Phase || mac.Outcome != want.at(shown.ms).Outcome {
				t.Errorf("%s, at %d ms: got %+v, want %+v", name, shown.ms, mac, shown.Record)
			}
		}
	}
}
