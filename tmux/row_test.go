package tmux

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type sample struct {
	Title string `tmux:"pane_title"`
	PID   int    `tmux:"pane_pid"`
	Dead  bool   `tmux:"pane_dead"`
}

func expand(format, title, version string) string {
	return strings.NewReplacer("#{pane_title}", title, "#{pane_pid}", "7", "#{pane_dead}", "1", "#{version}", version).Replace(format) + "\n"
}

func TestARowHoldsAnyTextAmongOtherOutput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		title, noise := rapid.String().Draw(t, "title"), rapid.String().Draw(t, "noise")
		printed := noise + expand(Format[Client](), title, "3.3a") + expand(Format[sample](), title, "3.3a") + noise
		if rows := Rows[sample](printed); len(rows) != 1 || rows[0] != (sample{title, 7, true}) || AfterRows(printed) != noise {
			t.Fatalf("got %+v", rows)
		}
	})
}

func TestOnlyVersion34EscapesADollar(t *testing.T) {
	for version, want := range map[string]string{"3.4": "$x", "3.5": `\$x`} {
		if got := Row[sample](expand(Format[sample](), `\$x`, version)).Title; got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}
