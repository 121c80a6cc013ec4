package adapters_test

import (
	"fmt"
	"slices"
	"testing"

	"tmux-agent-state/core"
	"tmux-agent-state/core/heartbeat/sim"
)

// playRemote replays only the titles and screens of a recording, as from behind ssh. A working agent's screen moves.
func playRemote(t *testing.T, events recording) played {
	const frameMS = 500
	events = slices.Clone(events)
	for _, span := range events.truth() {
		for ms := span.from; span.state == core.Working && ms < span.to; ms += frameMS {
			events = append(events, event{ms: ms, kind: "frame"})
		}
	}
	return simulate(t, events.sorted(), func(_ *sim.World, pane *sim.Pane) func(event) {
		pane.Start(core.ProcessID{}, "ssh", "far")
		frame, text := 0, ""
		return func(e event) {
			switch e.kind {
			case "title":
				pane.SetTitle(e.Get("value").Str)
			case "screen":
				text = e.Get("text").Str
				pane.Draw(fmt.Sprintln(frame) + text)
			case "frame":
				frame++
				pane.Draw(fmt.Sprintln(frame) + text)
			}
		}
	})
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
				if state := p.at(last.from + goneWithinMS).State(); state != core.None {
					t.Errorf("the agent has gone, and the pane is still %q", state)
				}
				events = slices.DeleteFunc(events, func(e event) bool { return e.ms >= last.from })
				p.sounds = slices.DeleteFunc(p.sounds, func(ms int64) bool { return ms >= last.from })
			}
			p.events = events
			checkStates(t, p)
			checkSounds(t, p, want.SilentEnd["no-hooks"] != "", want.ExtraSound["no-hooks"] != "")
			endsAsWanted := func(shown shownFrom) bool { return shown.Outcome == want.End.Outcome }
			if want.End != nil && want.End.Outcome != "" && !slices.ContainsFunc(p.shown, endsAsWanted) {
				t.Errorf("the turn ended as %q (%s), want %q", p.pane.Outcome, p.pane.Message, want.End.Outcome)
			}
		})
	}
}
