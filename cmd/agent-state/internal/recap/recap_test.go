package recap

import (
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/history"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func ago(minutes int) time.Time { return noon.Add(-time.Duration(minutes) * time.Minute) }

// change is an entry so many minutes before noon, which ends a status that began since minutes before.
func change(pane string, minutes int, state, was core.Status, since int) history.Entry {
	entry := history.Entry{At: ago(minutes).UnixMilli(), State: state, Was: was, Server: 7, Pane: pane, Name: pane, Dir: "/no/" + pane}
	if was != core.StatusGone {
		entry.Since = ago(since).UnixMilli()
	}
	return entry
}

func lastHour() Past {
	live := core.Pane{ID: "live", Window: "live", Record: core.Record{State: core.Blocked, Message: "Run make?"}}
	live.Changed = core.At(ago(5))
	return Past{From: ago(60), Now: noon, Period: "1h", Server: 7, Agents: []core.Pane{live}, Entries: []history.Entry{
		change("old", 500, "blocked", "gone", 0),
		change("api", 90, "blocked", "gone", 0),
		change("api", 50, "working", "blocked", 90),
		change("killed", 45, "blocked", "gone", 0),
		change("api", 40, "unseen", "working", 50),
		change("api", 10, "idle", "unseen", 40),
		change("torn", 8, "working", "blocked", 28),
		change("live", 5, "blocked", "gone", 0),
	}}
}

func TestStatsCountOnlyTimeThatIsKnownAndInThePeriod(t *testing.T) {
	want := `In the last 1h agents waited for you 5 times, 1h05m in all.

PROJECT     PROMPTS  BLOCKED  FINISHES  UNSEEN  LONGEST
/no/api     1        10m      1         30m     30m      ████░░░░░░░░░░░░
/no/torn    1        20m      0         0s      20m      ████████
/no/live    1        5m       0         0s      5m       ██
/no/killed  1        0s       0         0s      0s

█ blocked on a prompt   ░ finished and not yet seen
Counted, but with no known end and so no time: 1 wait.`
	if got := strings.Join(lastHour().Stats(), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheDigestBeginsWithWhoWaitsNow(t *testing.T) {
	got := strings.Join(lastHour().Digest(), "\n")
	for _, want := range []string{
		"In the last 1h: 4 agents, 1 turn ended, 4 prompts. Waiting for you now: 1.\n\nlive · /no/live: blocked for 5m in live\n",
		"11:55  asked: Run make?",
		"killed · /no/killed: last known as blocked",
		"worked 10m, 1 turn ended, 1 prompt\n  10:30  asked and waited 40m\n  11:20  finished and waited 30m",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
