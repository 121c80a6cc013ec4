package cli

import (
	"context"
	"slices"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/roster"
)

const (
	// shellStartsIn is how long a shell may take to get to the agent that it was told to run.
	shellStartsIn = 10 * time.Second
	// listedIn is how long an agent's process may run before it is on the list. Some never are, unless they are hooked.
	listedIn = time.Minute
)

// awaitListed returns the roster once no target is that of an agent which is still starting, or once ctx has ended.
func (d *driving) awaitListed(ctx context.Context, wanted []string) (roster.Roster, error) {
	for began := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		agents, err := d.readRoster()
		if err != nil || !d.awaitsStart {
			return agents, err
		}
		results, _ := findAll(agents, wanted)
		missing := slices.DeleteFunc(results, func(r *result) bool { return r.Exit != exitGone && !r.pane.Crashed() })
		hopeless := func(r *result) bool {
			fits, starting := agents.Unlisted(r.Name)
			if starting {
				return time.Since(began) > max(listedIn, d.timeout)
			}
			return !fits || d.timeout == 0 || time.Since(began) > shellStartsIn
		}
		if len(missing) == 0 || slices.ContainsFunc(missing, hopeless) {
			return agents, nil
		}
		d.metStart = true
		if ctx.Err() != nil {
			return agents, nil
		}
	}
}
