package heartbeat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/heartbeat/sim"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/stream"
)

// crew is a simulation with working agents that share a plan and a transcript.
type crew struct {
	*sim.World
	t      *testing.T
	folder string
	panes  []*sim.Pane
}

func inCrew(t *testing.T, settings string, size int, story func(c *crew)) {
	folder := t.TempDir()
	agent := core.Agent{
		Name:       "a",
		Runs:       func(process core.Process) bool { return process.Program() == "a" },
		Folder:     func(core.Getenv) string { return folder },
		Transcript: func(core.Pane, core.Getenv) string { return filepath.Join(folder, "transcript") },
		Plan: core.PlanLog{Files: "plan", Read: func(line string) []core.PlanWindow {
			window := core.PlanWindow{Minutes: 300}
			_, _ = fmt.Sscanf(line, "[%f ,%d,%d]", &window.Percent, &window.ResetsAt, &window.SeenAt)
			return []core.PlanWindow{window}
		}},
	}
	sim.Run(t, sim.Setup{Agents: core.Registry{agent}, Config: settings}, func(t *testing.T, w *sim.World) {
		c := &crew{World: w, t: t, folder: folder}
		for range size {
			pane := w.Open()
			pane.Start(core.ProcessID{}, "a")
			c.panes = append(c.panes, pane)
			reportFor(pane, core.Claim{State: core.Working})
		}
		story(c)
	})
}

func reportFor(pane *sim.Pane, claim core.Claim) {
	owner := core.ProcessID{PID: pane.Read().PID + 1, Start: pane.Read().Owner.Start}
	if owner.Start == 0 {
		owner.Start = uint64(time.Now().UnixMicro())
	}
	pane.Report(core.Report{Claim: claim, Agent: "a", Owner: owner, Reporter: core.FromAgent})
}

func (c *crew) write(name, text string) {
	path := filepath.Join(c.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		c.t.Fatal(err)
	}
	if err := os.Chtimes(path, time.Now(), time.Now()); err != nil {
		c.t.Fatal(err)
	}
}

func (c *crew) uses(percent int, resets time.Time) {
	c.write("plan", fmt.Sprintf("[%d ,%d,%d]\n", percent, resets.Unix(), time.Now().Unix()))
	c.Pass(time.Minute)
}

func (c *crew) restart() {
	c.Call(stream.Call{Kind: stream.Exit})
	c.Call(stream.Call{Kind: stream.Discover})
}

func (c *crew) want(kind alert.Kind, want int) {
	c.t.Helper()
	got := 0
	for _, job := range c.Trace().Alerts {
		if job.Value.Kind == kind {
			got++
		}
	}
	if got != want {
		c.t.Fatalf("got %d alerts of the kind %s, want %d", got, kind, want)
	}
}

// minutes draws the first agent's screen, and lets a minute go by, so many times.
func (c *crew) minutes(count int, screen func(minute int) string) {
	for minute := range count {
		c.panes[0].Draw(screen(minute))
		c.Pass(time.Minute)
	}
}

func spinning(minute int) string {
	return fmt.Sprintf("make\n%c Running (%dm 3s · ↓ %d tokens)\n", []rune("⠋⠙⠹")[minute%3], minute, 70*minute)
}

func TestAPlanAlertsOnceForEachPeriod(t *testing.T) {
	inCrew(t, "", 3, func(c *crew) {
		resets := time.Now().Add(15 * time.Minute)
		c.uses(89, resets)
		c.want(alert.Usage, 0)
		c.uses(90, resets)
		c.want(alert.Usage, 1)
		c.uses(95, resets.Add(2*time.Second))
		c.restart()
		c.uses(99, resets)
		c.Pass(30 * time.Minute)
		c.restart()
		c.Pass(time.Minute)
		c.want(alert.Usage, 1)
		c.uses(92, resets.Add(5*time.Hour))
		c.want(alert.Usage, 2)
	})
}

func TestAStallAlertsOnceUntilTheAgentHasMoved(t *testing.T) {
	inCrew(t, "", 1, func(c *crew) {
		c.minutes(20, spinning)
		c.want(alert.Stalled, 0)
		c.minutes(3, spinning)
		c.want(alert.Stalled, 1)
		c.restart()
		c.minutes(30, spinning)
		c.want(alert.Stalled, 1)
		c.write("transcript", "more")
		c.minutes(20, spinning)
		c.want(alert.Stalled, 1)
		c.minutes(3, spinning)
		c.want(alert.Stalled, 2)
	})
}

func TestWhatIsNoStall(t *testing.T) {
	for name, screen := range map[string]func(*crew, int) string{
		"new output": func(_ *crew, minute int) string { return fmt.Sprintf("test %d passed\n", minute/15) },
		"a growing transcript": func(c *crew, minute int) string {
			if minute%15 == 0 {
				c.write("transcript", "more")
			}
			return ""
		},
		"a wait for a limit": func(c *crew, minute int) string {
			if minute == 0 {
				reportFor(c.panes[0], core.Claim{State: core.Working, Ending: core.Ending{ResetsAt: time.Now().Unix() + 1800}})
			}
			return ""
		},
	} {
		t.Run(name, func(t *testing.T) {
			inCrew(t, "", 1, func(c *crew) {
				c.minutes(45, func(minute int) string { return screen(c, minute) })
				c.want(alert.Stalled, 0)
				c.Pass(25 * time.Minute)
				c.want(alert.Stalled, 1)
			})
		})
	}
}

func TestWarningsWaitForTheEndOfQuiet(t *testing.T) {
	inCrew(t, "", 1, func(c *crew) {
		c.SetOption(store.QuietOption, string(alert.QuietFor(30*time.Minute, core.At(time.Now()))))
		c.uses(95, time.Now().Add(time.Hour))
		c.Pass(28 * time.Minute)
		c.want(alert.Usage, 0)
		c.want(alert.Stalled, 0)
		c.Pass(2 * time.Minute)
		c.want(alert.Usage, 1)
		c.want(alert.Stalled, 1)
	})
}

func TestLookingForStallsRunsTmuxOnceAMinuteForAllAgents(t *testing.T) {
	for settings, want := range map[string]int{"": 5, "[alerts]\nstalled_after = '0s'": 0} {
		inCrew(t, settings, 20, func(c *crew) {
			c.Pass(90 * time.Second)
			c.ResetTrace()
			c.Pass(5 * time.Minute)
			if got := c.Trace().Runs; got != want {
				t.Errorf("with %q: %d runs of tmux, want %d", settings, got, want)
			}
		})
	}
}
