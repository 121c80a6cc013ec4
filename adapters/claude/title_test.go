package claude

import (
	"testing"

	"tmux-agent-state/core"
)

func TestAClearedSessionHasNoTitleUntilItsFirstTurn(t *testing.T) {
	var seen titles
	for _, step := range []struct {
		id, title string
		began     core.UnixMicro
		want      string
	}{
		{"a", "Login", 1, "Login"},
		{"", "", 1, ""}, // the file is half written
		{"b", "Login", 1, ""},
		{"b", "Login", 1, ""},
		{"b", "Login", 2, "Login"},
		{"c", "Parser", 2, "Parser"},
	} {
		if got := seen.own(session{id: step.id, title: step.title}, step.began); got != step.want {
			t.Errorf("%+v gives %q", step, got)
		}
	}
}
