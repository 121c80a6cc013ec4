package adapters_test

import (
	"fmt"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

// playRemote replays only the titles and screens of a recording, as from behind ssh. A working agent's screen moves.
func playRemote(t *testing.T, events recording) *player {
	p := &player{t: t, events: events, epoch: events.epoch(), shown: map[int64]core.Record{}, pane: core.Pane{ID: "%1", PID: 1}}
	link := core.ProcessID{PID: 7, Start: 1}
	reader, truth, tick := &core.LinkReader{Agents: shipped, Link: link}, events.truth(), int64(0)
	for ms, next := int64(0), 0; next < len(events); ms += stepMS {
		for ; next < len(events) && events[next].ms <= ms; next++ {
			if events[next].kind == "title" {
				p.take(events[next])
			}
		}
		for _, span := range truth {
			if span.state == core.Working && span.from-earlyMS <= ms && ms < span.to {
				tick = ms
			}
		}
		now, text := p.now(ms), fmt.Sprintln(tick)+events.screenAt(ms)
		seen, _ := reader.Read(core.View{Pane: p.pane, Now: now.UnixMicro, Screen: func() core.Screen {
			return core.Screen{Title: p.pane.Title, Text: text, Unwrapped: text}
		}})
		seen.Process, seen.Origin = link, core.Origin{Via: "ssh", Host: "far"}
		p.decide(ms, seen)
	}
	return p
}

func TestRecordingsFromBehindALink(t *testing.T) {
	for name, want := range recordings(t) {
		if adapterOf(name).WatchRemote == nil || want.NotRemote != "" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			events := load(t, name)
			p := playRemote(t, events)
			if !strings.Contains(name, "kill") {
				checkStates(t, p)
				checkSounds(t, p, want.SilentEnd["no-hooks"] != "", want.ExtraSound["no-hooks"] != "")
			} else if last := p.shown[events[len(events)-1].ms/stepMS*stepMS]; last.State != core.None {
				t.Errorf("after the kill the pane is %q", last.State)
			}
			if want.End != nil && want.End.Outcome != p.pane.Outcome && p.pane.State == core.Idle {
				t.Errorf("the turn ended as %q (%s), want %q", p.pane.Outcome, p.pane.Message, want.End.Outcome)
			}
		})
	}
}
