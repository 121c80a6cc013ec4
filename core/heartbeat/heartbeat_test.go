package heartbeat_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/heartbeat/sim"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/stream"
)

const moment = 100 * time.Millisecond

func TestAnIdleAgentCostsNoRunOfTmuxAndFewLooks(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.Pass(time.Hour)
		if trace := w.Trace(); trace.Runs != 0 || trace.Inspections > int(time.Hour/timing.IdlePoll)+1 {
			w.t.Errorf("%d runs of tmux and %d looks", trace.Runs, trace.Inspections)
		}
	})
}

func TestAFinishedAgentIsLookedAtAsSeldomAsAnIdleOne(t *testing.T) {
	inWorld(t, "", func(w *world) {
		for _, state := range []core.State{core.Working, core.Idle} {
			w.writes(state)
			w.Pass(time.Minute)
		}
		w.wantChanges("working", "unseen")
		w.ResetTrace()
		w.Pass(time.Hour)
		if looks := w.Trace().Inspections; looks > int(time.Hour/timing.IdlePoll)+1 {
			w.t.Errorf("%d looks", looks)
		}
	})
}

func TestAFileIsFollowedAtOnceAndASuspensionWithinASecond(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.writes(core.Working)
		w.Pass(moment)
		w.wantChanges("working")
		w.pane.Suspend(true)
		w.Pass(time.Second)
		w.pane.Suspend(false)
		w.Pass(time.Second)
		w.wantChanges("working", "gone", "working")
		w.wantAlerts()
	})
}

func TestATurnThatGoesStraightOnNeverShowsIdle(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.writes(core.Working)
		w.Pass(time.Second)
		w.reports(core.Idle) // a Stop hook, which another one blocks
		w.Pass(10 * time.Second)
		w.writes(core.Idle) // the gap before a queued prompt
		w.Pass(3 * moment)
		w.writes(core.Working)
		w.Pass(700 * time.Millisecond)
		w.writes(core.Idle)
		w.Pass(time.Minute)
		w.wantChanges("working", "unseen")
		w.wantAlerts("change idle at 12.9s")
	})
}

func TestADialogSoundsAfterOneRunOfTmux(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.reports(core.Blocked)
		w.writes(core.Blocked)
		w.Pass(alert.Settle)
		w.wantAlerts("change blocked at 0.4s")
		if runs := w.Trace().Runs; runs != 1 {
			w.t.Errorf("%d runs of tmux", runs)
		}
		w.Pass(time.Minute)
		if note := w.Option(store.AlertOption); note != "Delivered." {
			w.t.Errorf("the note is %q", note)
		}
	})
}

func TestAnAlertWaitsForTheAgentToAgree(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.writes(core.Working)
		w.Pass(time.Second)
		w.reports(core.Blocked) // a slow hook of the user's holds the dialog back
		w.Pass(3 * time.Second)
		w.wantAlerts()
		w.writes(core.Blocked)
		w.Pass(time.Minute)
		w.wantAlerts("change blocked at 4.4s")
	})
}

func TestAFlappingPaneIsHeldBackButItsLastDialogIsNotLost(t *testing.T) {
	inWorld(t, "alerts.cooldown = '30s'", func(w *world) {
		for range 4 {
			w.writes(core.Working)
			w.Pass(time.Second)
			w.writes(core.Blocked)
			w.Pass(time.Second)
		}
		w.Pass(time.Hour)
		w.wantAlerts("change blocked at 1.4s", "change blocked at 31.4s")
	})
}

func TestMinTurnSilencesShortTurnsButNotTheirDialogs(t *testing.T) {
	inWorld(t, "alerts.min_turn = '1m'", func(w *world) {
		for _, state := range []core.State{core.Working, core.Blocked, core.Working, core.Idle} {
			w.writes(state)
			w.Pass(10 * time.Second)
		}
		w.wantChanges("working", "blocked", "working", "unseen")
		w.wantAlerts("change blocked at 10.4s")
	})
}

func TestRemindersRingForADialogThatThePersonWalkedAwayFrom(t *testing.T) {
	inWorld(t, "alerts.remind_after = ['30s', '2m', '1h']", func(w *world) {
		w.pane.SetWatched(true)
		w.writes(core.Blocked)
		w.Pass(time.Minute)
		w.pane.SetWatched(false)
		w.Pass(2 * time.Hour)
		w.wantAlerts("reminder blocked at 120.0s", "reminder blocked at 3600.0s")
	})
}

func TestQuietEndsByTheClockInOneSummary(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.SetOption(store.QuietOption, string(alert.QuietFor(time.Hour, core.At(time.Now()))))
		w.Call(stream.Call{Kind: stream.Reread})
		w.writes(core.Blocked)
		w.Pass(2 * time.Hour)
		w.wantAlerts("summary blocked at 3600.4s")
		if quiet := w.Option(store.QuietOption); quiet != "" {
			w.t.Errorf("quiet is %q", quiet)
		}
	})
}

func TestTheHeartbeatOutlastsAStalledServer(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.SetFaults(sim.Faults{Stalled: true})
		w.writes(core.Working)
		w.Pass(time.Hour)
		if runs := w.Trace().Runs; runs > int(time.Hour/(750*time.Millisecond))+1 {
			w.t.Errorf("%d tries", runs)
		}
		w.SetFaults(sim.Faults{})
		w.Pass(time.Second)
		w.wantChanges("working")
	})
}

func TestAPanicIsLoggedAndCostsOneLook(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.file.panics.Store(true)
		w.writes(core.Blocked)
		w.Pass(3 * time.Second)
		w.wantChanges("blocked")
		log := fmt.Sprint(w.Trace().Log)
		if !strings.Contains(log, "panic: a bad pattern in ") || !strings.Contains(log, "world_test.go:") {
			w.t.Errorf("the log is %q", log)
		}
	})
}

func TestEachChangeIsPassedOnOnceHoweverLateItsCallIs(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.writes(core.None)
		late := w.commits(core.Claim{State: core.Working})
		w.Call(stream.Call{Kind: stream.Reread})
		w.Pass(moment)
		w.Call(late)
		w.reports(core.Blocked)
		w.Pass(moment)
		w.pane.Close()
		w.Pass(time.Minute)
		w.wantChanges("working", "blocked", "gone")
	})
}

func TestTheHeartbeatLeavesWithTheLastAgent(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.pane.Exit()
		w.Pass(time.Second)
		w.wantChanges("gone")
		if w.HasHeartbeat() {
			w.t.Error("it still runs")
		}
	})
}

func TestAReportBeatsTheCorrectionThatItRacesWith(t *testing.T) {
	inSetup(t, sim.Setup{Latency: moment}, func(w *world) {
		w.writes(core.Working)
		w.Pass(moment / 2)
		w.reports(core.Blocked)
		w.writes(core.Blocked)
		w.Pass(time.Minute)
		w.wantChanges("blocked")
		if races := w.Trace().Races; races != 1 {
			w.t.Errorf("%d races", races)
		}
	})
}

func TestAProcessThatCannotBeReadIsNotDead(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.writes(core.Working)
		w.Pass(time.Second)
		w.SetFaults(sim.Faults{NoDescriptors: true})
		w.writes(core.Blocked)
		w.Pass(time.Minute)
		w.wantChanges("working")
		w.SetFaults(sim.Faults{})
		w.Pass(time.Second)
		w.wantChanges("working", "blocked")
	})
}

func TestTheMarkOfAFailureComesBackAfterASuspension(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.reports(core.Working)
		w.writes(core.Working)
		w.Pass(time.Second)
		w.Call(w.commits(core.Claim{State: core.Idle, Ending: core.Ending{Outcome: core.Failed}}))
		w.writes(core.Idle)
		for _, stopped := range []bool{false, true, false} {
			w.pane.Suspend(stopped)
			w.Pass(timing.IdlePoll + moment)
			if pane := w.pane.Read(); pane.Failure() == stopped {
				w.t.Errorf("stopped is %v, and the mark is %q", stopped, pane.Mark())
			}
		}
		if alerts := w.Trace().Alerts; len(alerts) != 1 {
			w.t.Errorf("%d alerts", len(alerts))
		}
	})
}
