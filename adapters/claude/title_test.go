package claude

import "testing"

func TestAClearedSessionHasNoTitleUntilItsFirstTurn(t *testing.T) {
	var seen titles
	for _, step := range []struct {
		id, title string
		inTurn    bool
		want      string
	}{
		{"a", "Login", false, "Login"},
		{"", "", false, ""}, // the file is half written
		{"b", "Login", false, ""},
		{"b", "Login", false, ""},
		{"b", "Login", true, "Login"},
		{"c", "Parser", false, "Parser"},
	} {
		if got := seen.own(session{id: step.id, title: step.title}, step.inTurn); got != step.want {
			t.Errorf("%+v gives %q", step, got)
		}
	}
}
