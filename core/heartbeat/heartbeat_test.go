package heartbeat

import (
	"os"
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/stream"
)

const moment = 100 * time.Millisecond

func TestAnIdleAgentCostsNoRunOfTmuxAndFewLooks(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.pass(time.Hour)
		if runs, looks := w.costs(); runs != 0 || looks > int(time.Hour/timing.IdlePoll)+1 {
			w.t.Errorf("%d runs of tmux and %d looks", runs, looks)
		}
	})
}

func TestAFileIsFollowedAtOnceAndASuspensionWithinASecond(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.writes(core.Working)
		w.pass(moment)
		w.want("changes", &w.published, "working")
		w.set(func() { w.process = core.Suspended })
		w.pass(time.Second)
		w.set(func() { w.process = core.Running })
		w.pass(time.Second)
		w.want("changes", &w.published, "working", "gone", "working")
		w.want("alerts", &w.alerts)
	})
}

func TestATurnThatGoesStraightOnNeverShowsIdle(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.writes(core.Working)
		w.pass(time.Second)
		w.reports(core.Idle) // a Stop hook, which another one blocks
		w.pass(10 * time.Second)
		w.writes(core.Idle) // the gap before a queued prompt
		w.pass(3 * moment)
		w.writes(core.Working)
		w.pass(700 * time.Millisecond)
		w.writes(core.Idle)
		w.pass(time.Minute)
		w.want("changes", &w.published, "working", "unseen")
		w.want("alerts", &w.alerts, "change idle at 12.9s")
	})
}

func TestADialogSoundsAfterOneRunOfTmux(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.reports(core.Blocked)
		w.writes(core.Blocked)
		w.pass(alert.Settle)
		w.want("alerts", &w.alerts, "change blocked at 0.4s")
		if runs, _ := w.costs(); runs != 1 {
			w.t.Errorf("%d runs of tmux", runs)
		}
		w.pass(time.Minute)
		if note := w.option(store.AlertOption); note != "Delivered." {
			w.t.Errorf("the note is %q", note)
		}
	})
}

func TestAnAlertWaitsForTheAgentToAgree(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.writes(core.Working)
		w.pass(time.Second)
		w.reports(core.Blocked) // a slow hook of the user's holds the dialog back
		w.pass(3 * time.Second)
		w.want("alerts", &w.alerts)
		w.writes(core.Blocked)
		w.pass(time.Minute)
		w.want("alerts", &w.alerts, "change blocked at 4.4s")
	})
}

func TestAFlappingPaneIsHeldBackButItsLastDialogIsNotLost(t *testing.T) {
	inWorld(t, "alerts.cooldown = '30s'", func(w *world) {
		for range 4 {
			w.writes(core.Working)
			w.pass(time.Second)
			w.writes(core.Blocked)
			w.pass(time.Second)
		}
		w.pass(time.Hour)
		w.want("alerts", &w.alerts, "change blocked at 1.4s", "change blocked at 31.4s")
	})
}

func TestMinTurnSilencesShortTurnsButNotTheirDialogs(t *testing.T) {
	inWorld(t, "alerts.min_turn = '1m'", func(w *world) {
		for _, state := range []core.State{core.Working, core.Blocked, core.Working, core.Idle} {
			w.writes(state)
			w.pass(10 * time.Second)
		}
		w.want("changes", &w.published, "working", "blocked", "working", "unseen")
		w.want("alerts", &w.alerts, "change blocked at 10.4s")
	})
}

func TestRemindersRingForADialogThatThePersonWalkedAwayFrom(t *testing.T) {
	inWorld(t, "alerts.remind_after = ['30s', '2m', '1h']", func(w *world) {
		w.set(func() { w.panes[0].Watched = true })
		w.writes(core.Blocked)
		w.pass(time.Minute)
		w.set(func() { w.panes[0].Watched = false })
		w.pass(2 * time.Hour)
		w.want("alerts", &w.alerts, "reminder blocked at 120.0s", "reminder blocked at 3600.0s")
	})
}

func TestQuietEndsByTheClockInOneSummary(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.set(func() { w.options[store.QuietOption] = string(alert.QuietFor(time.Hour, core.At(time.Now()))) })
		w.calls <- stream.Call{Kind: stream.Reread}
		w.writes(core.Blocked)
		w.pass(2 * time.Hour)
		w.want("alerts", &w.alerts, "summary blocked at 3600.4s")
		if quiet := w.option(store.QuietOption); quiet != "" {
			w.t.Errorf("quiet is %q", quiet)
		}
	})
}

func TestTheHeartbeatOutlastsAStalledServer(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.set(func() { w.stalled = true })
		w.writes(core.Working)
		w.pass(time.Hour)
		if runs, _ := w.costs(); runs > int(time.Hour/checkEvery)+1 {
			w.t.Errorf("%d tries", runs)
		}
		w.set(func() { w.stalled = false })
		w.pass(time.Second)
		w.want("changes", &w.published, "working")
	})
}

func TestAPanicIsLoggedAndCostsOneLook(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.set(func() { w.panics = true })
		w.writes(core.Blocked)
		w.pass(3 * time.Second)
		w.want("changes", &w.published, "blocked")
		if log, _ := os.ReadFile(errlog.Path()); !strings.Contains(string(log), "panic: a bad pattern in ") || !strings.Contains(string(log), "fake_test.go:") {
			w.t.Errorf("the log is %q", log)
		}
	})
}

func TestEachChangeIsPassedOnOnceHoweverLateItsCallIs(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.set(func() { w.file = core.None })
		late := w.commits(core.Working)
		w.calls <- stream.Call{Kind: stream.Reread}
		w.pass(moment)
		w.calls <- late
		w.reports(core.Blocked)
		w.pass(moment)
		w.set(func() { w.panes = nil })
		w.calls <- stream.Call{Kind: stream.Discover}
		w.pass(time.Minute)
		w.want("changes", &w.published, "working", "blocked", "gone")
	})
}

func TestTheHeartbeatLeavesWithTheLastAgent(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.set(func() { w.process = core.Dead })
		w.notices <- "%1"
		w.pass(time.Second)
		w.want("changes", &w.published, "gone")
		if !w.ended {
			w.t.Error("it still runs")
		}
	})
}
