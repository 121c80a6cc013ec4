package adapters_test

import (
	"testing"

	"tmux-agent-state/core"
	"tmux-agent-state/core/heartbeat/sim"
)

func TestATeammatesDotIsItsOwn(t *testing.T) {
	for mode, hooks := range map[string]bool{"hooks": true, "no-hooks": false} {
		t.Run(mode, func(t *testing.T) {
			events := load(t, "claude/teammates/first")
			file, _ := events.session()
			p := simulate(t, events, func(world *sim.World, pane *sim.Pane) func(event) {
				process := core.Process{ProcessID: core.ProcessID{PID: 100, Start: 1}, Args: []string{"claude", "--agent-id", "fast@" + file.Get("name").Str}}
				teammate, started := &playback{t: t, world: world, pane: pane, agent: shipped.Find("claude"), hooks: hooks, process: process}, false
				return func(e event) {
					if e.kind != "file" && !started {
						started = true
						pane.Start(process.ProcessID, process.Args...)
					}
					if e.kind != "screen" { // a narrow pane or a status line hides the sign of work
						teammate.do(e)
					}
				}
			})
			checkStates(t, p)
			if p.pane.Outcome != core.Done || len(p.sounds) != 1 || p.pane.Conversation.ID == "" {
				t.Errorf("the turn of %q ended as %q, with sounds at %v", p.pane.Conversation.ID, p.pane.Outcome, p.sounds)
			}
		})
	}
}
