package roster

import (
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/stream"
)

var noon = time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC)

func agent(id, name string, state core.State, age time.Duration) core.Pane {
	record := core.Record{Agent: "job", Phase: core.PhaseOf(state), Since: noon.Add(-age).Unix()}
	return core.Pane{ID: id, Label: name, Dir: "/home/ada/" + name, Record: record}
}

func atNoon(number int, panes ...core.Pane) Roster {
	world := app.App{
		Now:    func() time.Time { return noon },
		Getenv: func(name string) string { return map[string]string{"HOME": "/home/ada"}[name] },
	}
	return Roster{App: world}.With(stream.List{Number: number, Panes: panes})
}

func TestTheAgentThatHasWaitedLongestComesFirst(t *testing.T) {
	agents := atNoon(1, agent("%1", "db", core.Working, time.Hour), agent("%2", "web", core.Blocked, time.Minute),
		agent("%3", "api", core.Blocked, 4*time.Minute), core.Pane{ID: "%4"})
	if got, want := agents.OneLine(), "2 blocked, 1 working; api 4m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	table := agents.Table(0)
	if len(table) != 4 || !strings.HasPrefix(table[1], "%3") || !strings.Contains(table[1], " ~/api") {
		t.Errorf("the table is\n%s", strings.Join(table, "\n"))
	}
}

func TestWatchPrintsOnlyWhatDiffers(t *testing.T) {
	var out strings.Builder
	w := watcher{out: &out, printed: map[string]Listed{}}
	api, web := agent("%1", "api", core.Working, time.Hour), agent("%2", "web", core.Idle, time.Hour)
	asking := agent("%1", "api", core.Blocked, time.Minute)
	for _, step := range []struct {
		agents        Roster
		changed, want string
	}{
		{atNoon(1, api, web), "", `[[1,"api","working"],[1,"web","idle"]]`},
		{atNoon(1, api, web), "", `[]`},
		{atNoon(2, asking, web), "%1", `[[2,"api","blocked","working"]]`},
		{atNoon(3, asking, web), "%1", `[]`},
		{atNoon(3, asking), "", `[[3,"web","gone","idle"]]`},
	} {
		out.Reset()
		if err := w.take(step.agents, step.changed); err != nil {
			t.Fatal(err)
		}
		if got := gjson.Get(out.String(), "..#.[change,name,state,before.state]").Raw; got != step.want {
			t.Errorf("got %s, want %s", got, step.want)
		}
	}
	if got := gjson.Get(out.String(), "since").Int(); got != noon.Unix() {
		t.Errorf("it has been gone since %d, want %d", got, noon.Unix())
	}
}
