package heartbeat_test

import (
	"sync/atomic"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/heartbeat/sim"
	"tmux-agent-state/core/plumbing/stream"
)

// daemon is a simulation with no agent in any pane, and a daemon that may run one job.
type daemon struct {
	*world
	job   atomic.Pointer[core.Background]
	looks atomic.Int64
}

var helper = core.Background{ID: "j1", Name: "helper", Process: core.ProcessID{PID: 1 << 24, Start: 1}}

// withDaemon runs a story, beginning with a job that a hook has told of as working.
func withDaemon(t *testing.T, story func(d *daemon)) {
	d, file := &daemon{}, &stateFile{}
	agents := core.Registry{{
		Name:    "a",
		Folder:  func(core.Getenv) string { return "/usual" },
		Sources: func(core.Process, core.Getenv) []core.Source { return []core.Source{file} },
		Outside: func(folder string) []core.Background {
			d.looks.Add(1)
			if job := d.job.Load(); job != nil && folder == "/other" {
				return []core.Background{*job}
			}
			return nil
		},
	}}
	sim.Run(t, sim.Setup{Agents: agents}, func(t *testing.T, simulated *sim.World) {
		d.world = &world{World: simulated, t: t, file: file, pane: simulated.Open()}
		d.Pass(time.Minute)
		d.runs(helper)
		d.writes(core.Working)
		d.hook(core.Claim{State: core.Working}, false)
		d.Pass(time.Minute)
		d.wantShown("working")
		d.ResetTrace()
		story(d)
	})
}

func (d *daemon) runs(job core.Background) { d.job.Store(&job) }

func (d *daemon) hook(claim core.Claim, silent bool) {
	claim.At = core.At(time.Now())
	report := core.Report{Claim: claim, Owner: core.ProcessID{PID: helper.Process.PID}, Reporter: core.FromAgent}
	news := core.OutsideNews{Folder: core.AgentFolder{Agent: "a", Path: "/other"}, Report: &report, Silent: silent}
	d.Call(stream.Call{Kind: stream.Discover, Outside: &news})
}

// becomes has the job write its file, and lets the heartbeat deal with that.
func (d *daemon) becomes(state core.State) {
	d.writes(state)
	d.Pass(time.Minute)
}

func (d *daemon) wantShown(want core.Status) {
	d.t.Helper()
	var got core.Status
	for _, pane := range d.Trace().Outside {
		got += pane.Status()
	}
	if got != want {
		d.t.Errorf("shown: got %q, want %q", got, want)
	}
}

func (d *daemon) wantTitles(want ...string) {
	d.t.Helper()
	alerts := d.Trace().Alerts
	if len(alerts) != len(want) {
		d.t.Fatalf("got %d alerts, want %q", len(alerts), want)
	}
	for i, job := range alerts {
		if got := job.Value.Line(200); got != want[i] {
			d.t.Errorf("alert: got %q, want %q", got, want[i])
		}
	}
}

func TestADialogAndAFinishWithNoPaneEachAlertOnce(t *testing.T) {
	withDaemon(t, func(d *daemon) {
		d.hook(core.Claim{State: core.Blocked, Message: "Bash: make"}, false)
		d.becomes(core.Blocked)
		d.wantShown("blocked")
		d.becomes(core.Working)
		d.hook(core.Claim{State: core.Idle, Ending: core.Ending{Answer: "Built."}}, false)
		d.becomes(core.Idle)
		d.wantShown("unseen")
		d.wantTitles("a in background session helper needs you: Bash: make", "a in background session helper finished: Built.")
	})
}

func TestADialogWithNoPaneIsNotNewsAgain(t *testing.T) {
	held := helper
	held.Held = true
	for name, interrupt := range map[string]func(*daemon){
		"to the next heartbeat": func(d *daemon) {
			d.Call(stream.Call{Kind: stream.Exit})
			d.Call(stream.Call{})
		},
		"after its file was rewritten": func(d *daemon) {
			d.job.Store(nil)
			d.Call(stream.Call{Kind: stream.Discover})
			d.Pass(60 * time.Millisecond)
		},
		"after a terminal has had it": func(d *daemon) {
			d.runs(held)
			d.Pass(time.Second)
			d.wantShown("")
		},
	} {
		t.Run(name, func(t *testing.T) {
			withDaemon(t, func(d *daemon) {
				d.becomes(core.Blocked)
				interrupt(d)
				d.runs(helper)
				d.Pass(time.Minute)
				d.wantShown("blocked")
				d.wantTitles("a in background session helper needs you")
			})
		})
	}
}

func TestASessionForWhichAnotherServerAlertsIsOnlyShown(t *testing.T) {
	withDaemon(t, func(d *daemon) {
		d.hook(core.Claim{State: core.Blocked}, true)
		d.becomes(core.Blocked)
		d.wantShown("blocked")
		d.wantTitles()
	})
}

func TestASessionWithNoPaneCostsNoRunOfTmuxAndNothingOnceItHasEnded(t *testing.T) {
	withDaemon(t, func(d *daemon) {
		d.Pass(time.Hour)
		if runs := d.Trace().Runs; runs != 0 {
			d.t.Errorf("%d runs of tmux while nothing changed", runs)
		}
		d.job.Store(nil)
		d.Pass(2 * time.Second)
		looks := d.looks.Load()
		d.Pass(time.Hour)
		d.wantShown("")
		d.wantTitles()
		if d.HasHeartbeat() || d.looks.Load() != looks || d.Option("@agent_outside") != "" {
			d.t.Error("the session is still followed")
		}
	})
}
