package recap

import (
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/history"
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
	live := core.Pane{ID: "live", Window: "live", Record: core.Record{Phase: core.PhaseDialog, Message: "Run make?"}}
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

PROJECT     DIALOGS  BLOCKED  FINISHES  UNSEEN  LONGEST
/no/api     1        10m      1         30m     30m      ████░░░░░░░░░░░░
/no/torn    1        20m      0         0s      20m      ████████
/no/live    1        5m       0         0s      5m       ██
/no/killed  1        0s       0         0s      0s

█ blocked on a dialog   ░ finished and not yet seen
Counted, but with no known end and so no time: 1 wait.`
	if got := strings.Join(lastHour().Stats(), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheDigestBeginsWithWhoWaitsNow(t *testing.T) {
	got := strings.Join(lastHour().Digest(0), "\n")
	for _, want := range []string{
		"In the last 1h: 4 agents, 1 turn ended, 4 dialogs. Waiting for you now: 1.\n\nWAITING\n  11:55  live in live: dialog: Run make?\n",
		"live · /no/live: blocked for 5m in live\n",
		"killed · /no/killed: last known as blocked",
		"worked 10m, 1 turn ended, 1 dialog\n  10:30  dialog, waited 40m\n  11:20  turn ended, waited 30m",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

// night has two servers with the same pid and pane ids, and none that still runs.
func night() Past {
	line := func(pane, name string, minutes int, state, was core.Status, since int, more history.Entry) history.Entry {
		entry := change(pane, minutes, state, was, since)
		entry.Name, entry.Agent, entry.Dir, entry.Session = name, "claude", "/no/"+name, "id-"+name
		entry.Outcome, entry.Answer, entry.Message, entry.Task, entry.ResetsAt = more.Outcome, more.Answer, more.Message, more.Task, more.ResetsAt
		return entry
	}
	type with = history.Entry
	return Past{From: ago(720), Now: noon, Period: "12h", Entries: []history.Entry{
		line("%1", "api", 600, "working", "gone", 0, with{Task: "Mend the flaky tests"}),
		line("%2", "web", 590, "working", "gone", 0, with{Task: "Port the login page"}),
		line("%3", "docs", 585, "working", "gone", 0, with{}),
		line("%1", "api", 580, "unseen", "working", 600, with{Outcome: core.Failed, Message: "API Error: 500"}),
		line("%3", "docs", 575, "idle", "working", 585, with{Outcome: core.Interrupted}),
		line("%2", "api", 300, "working", "gone", 0, with{}),
		line("%1", "db", 290, "working", "gone", 0, with{Task: "Add an index"}),
		line("%2", "api", 280, "unseen", "working", 300, with{Outcome: core.Done, Answer: "I mended the race in the cache and ran the suite again, but two tests still FAIL on a timeout."}),
		line("%1", "db", 270, "unseen", "working", 290, with{Outcome: core.Limited, Message: "You've hit your limit", ResetsAt: ago(-180).Unix()}),
	}}
}

func TestTheDigestOfANightWithARestart(t *testing.T) {
	want := `In the last 12h: 4 agents, 4 turns ended, 0 dialogs. Waiting for you now: 0.

FAILED
  07:30  db: limited until 15:00: You've hit your limit
  02:20  api (went on later): failed: API Error: 500

AGENTS
db · claude · /no/db: last known as unseen
  task: Add an index
  worked 20m, 1 turn ended, 0 dialogs
  07:30  limited until 15:00: You've hit your limit

web · claude · /no/web: last known as working
  task: Port the login page
  worked 0s, 0 turns ended, 0 dialogs
  02:10  was working, and nothing later is known

docs · claude · /no/docs: last known as idle
  worked 10m, 1 turn ended, 0 dialogs
  02:25  interrupted

api · claude · /no/api: last known as unseen
  task: Mend the flaky tests
  worked 40m, 2 turns ended, 0 dialogs
  02:20  failed: API Error: 500
  07:20  finished: I mended the race in the cache and ran the suite again, but
         two tests still FAIL on a timeout.`
	if got := strings.Join(night().Digest(80), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnotherConversationIsAnotherStoryButNotInMidTurn(t *testing.T) {
	past := Past{From: ago(60), Now: noon, Entries: []history.Entry{
		change("%1", 50, "working", "gone", 0), change("%1", 40, "unseen", "working", 50),
		change("%1", 30, "working", "unseen", 40), change("%1", 20, "unseen", "working", 30),
	}}
	for i, id := range []string{"a", "a", "b", "c"} {
		past.Entries[i].Session = id
	}
	if got := past.stories(); len(got) != 2 || got[0].State != core.StatusGone || got[1].Turns != 1 || got[1].Worked != 600 {
		t.Errorf("got\n%s", strings.Join(past.Digest(0), "\n"))
	}
}

func TestATurnThatCannotBeJudgedShowsItsAnswerAndIsNoFailure(t *testing.T) {
	end := change("%1", 40, "unseen", "working", 50)
	end.Outcome, end.Message, end.Answer = ended, "Idle", "All pass"
	past := Past{From: ago(60), Now: noon, Entries: []history.Entry{change("%1", 50, "working", "gone", 0), end}}
	got := strings.Join(past.Digest(0), "\n")
	if !strings.Contains(got, "turn ended: All pass") || strings.Contains(got, "FAILED") {
		t.Errorf("got\n%s", got)
	}
}
