package adapters_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
)

// playRemote replays only the titles and screens of a recording, as from behind ssh. A working agent's screen moves.
func playRemote(t *testing.T, events recording) *player {
	p := &player{t: t, events: events, epoch: events.epoch(), shown: map[int64]core.Record{}, pane: core.Pane{ID: "%1", PID: 1}}
	link := core.ProcessID{PID: 7, Start: 1}
	reader, truth, tick := &state.Link{Agents: shipped, Process: link}, events.truth(), int64(0)
	for ms, next := int64(0), 0; next < len(events); ms += stepMS {
		for ; next < len(events) && events[next].ms <= ms; next++ {
			if events[next].kind == "title" {
				p.take(events[next])
			}
		}
		for _, span := range truth {
			if span.state == core.Working && span.from-earlyMS <= ms && ms < span.to {
				tick = ms / 500
			}
		}
		now, text := p.now(ms), fmt.Sprintln(tick)+events.screenAt(ms)
		seen, _ := reader.Look(p.pane, now.Now, core.Screen{Title: p.pane.Title, Text: text, Unwrapped: text})
		seen.Process, seen.Origin = link, core.Origin{Via: "ssh", Host: "far"}
		p.decide(ms, seen)
	}
	return p
}

func TestRecordingsFromBehindALink(t *testing.T) {
	const goneWithinMS = 3500
	for name, want := range recordings(t) {
		if adapterOf(name).RemoteSources == nil || want.OddRemote != "" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			events := load(t, name)
			truth := events.truth()
			last := truth[len(truth)-1]
			p := playRemote(t, append(events, event{ms: last.to + goneWithinMS}))
			if last.state == core.None { // no screen tells of a death within a second
				if state := p.shown[(last.from+goneWithinMS)/stepMS*stepMS].State(); state != core.None {
					t.Errorf("the agent has gone, and the pane is still %q", state)
				}
				events = slices.DeleteFunc(events, func(e event) bool { return e.ms >= last.from })
				p.sounds = slices.DeleteFunc(p.sounds, func(ms int64) bool { return ms >= last.from })
			}
			p.events = events
			checkStates(t, p)
			checkSounds(t, p, want.SilentEnd["no-hooks"] != "", want.ExtraSound["no-hooks"] != "")
			if want.End != nil && want.End.Outcome != "" && !slices.ContainsFunc(slices.Collect(maps.Values(p.shown)), func(r core.Record) bool { return r.Outcome == want.End.Outcome }) {
				t.Errorf("the turn ended as %q (%s), want %q", p.pane.Outcome, p.pane.Message, want.End.Outcome)
			}
		})
	}
}
