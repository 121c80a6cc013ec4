package alert

import (
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

func TestWhatMovesAScreen(t *testing.T) {
	for _, c := range []struct {
		before, after string
		moved         bool
	}{
		{"✻ Pondering… (59s · ↓ 900 tokens)", "* Musing… (1m 0s · ↓ 1.2k tokens)", false},
		{"• Working (5s • esc to interrupt)", "◦ Working (1h 02m 03s • esc to interrupt)", false},
		{"⠋ Counting sheep (esc to cancel, 3s)", "⠙ Brewing tea (esc to cancel, 18s)", false},
		{"● Bash(make)\n  ⎿ Running… (9s)", "  Bash(make)\n  ⎿ Running… (2m10s)", false},
		{"| Working. 00:59", "/ Working. 01:00", false},
		{"Thinking.", "Thinking...", false},
		{"↑1.2k ↓30 Elapsed 3.5s", "↑1.3k ↓45 Elapsed 61.0s", false},
		{"41\n42\n", "42\n43\n", true},
		{"ok a 0.1s", "ok b 0.1s", true},
		{"tests .....", "tests ......", true},
		{"⠋ copied 10%", "⠙ copied 11%", true},
		{"正在讀取", "正在寫入", true},
	} {
		if moved := withoutMotion(c.before) != withoutMotion(c.after); moved != c.moved {
			t.Errorf("from %q to %q: moved is %v", c.before, c.after, moved)
		}
	}
}

func TestTheTimeThatTheMachineSleptIsNoStall(t *testing.T) {
	var motion Motion
	now := time.Unix(1e9, 0)
	look := func(gap time.Duration) bool {
		now = now.Add(gap)
		motion.SeeScreen("make", core.At(now), time.Minute)
		_, stalled := motion.Stall(3 * time.Minute)
		return stalled
	}
	if look(0) || look(time.Minute) || look(8*time.Hour) || !look(time.Minute) {
		t.Errorf("it has been still for %s", motion.still)
	}
}

func warned(muted ...bool) []Alert {
	now := time.Unix(1e9, 0)
	window := core.PlanWindow{Agent: "a", Folder: "/secret", Minutes: 10080, Percent: 91.5, ResetsAt: now.Unix() + 60}
	situation := Situation{Plans: []SharedWindow{{PlanWindow: window}}, Stalls: map[string]Stall{}}
	for i, mute := range muted {
		pane := core.Pane{ID: string(rune('a' + i)), Muted: mute, Window: "api", Dir: "/secret"}
		pane.Agent, pane.Phase, pane.Message = "a", core.PhaseWorking, "secret"
		situation.Panes = append(situation.Panes, pane)
		situation.Plans[0].Panes = append(situation.Plans[0].Panes, pane.ID)
		situation.Stalls[pane.ID] = Stall{Sum: 1}
	}
	return Decide(situation, config.Default().Alerts, core.At(now)).Alerts()
}

func TestWarningsHonourMuteAndKeepFoldersAtHome(t *testing.T) {
	if got := warned(true, true); len(got) != 0 {
		t.Errorf("muted agents gave %v", got)
	}
	var titles []string
	for _, one := range warned(true, false) {
		out := one.Outgoing(config.Default().Alerts)
		titles = append(titles, out.Title())
		if text := out.Line(1000) + out.Body(1000); strings.Contains(text, "secret") {
			t.Errorf("this left the machine: %s", text)
		}
	}
	if got := strings.Join(titles, "; "); got != "a in 0:api may be stuck; a has used 91% of its 7d limit" {
		t.Errorf("got %q", got)
	}
}
