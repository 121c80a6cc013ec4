package channel

import (
	"context"
	"errors"
	"strings"
	"time"

	"tmux-agent-state/core/act/sound"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/tmux"
)

func (d *Delivery) speaker() sound.Speaker {
	return sound.Speaker{Settings: d.Settings.Sound, Env: d.env}
}

// sound plays the alert's sound. If no player works, the terminals' bell may stand in.
func (d *Delivery) sound(ctx context.Context, orBell bool) (string, error) {
	speaker := d.speaker()
	var player string
	// Wait for the last sound to end, but not so long that this one would be stale. With no lock at all, two at once are better than none.
	waiting, cancel := context.WithTimeout(ctx, 3500*time.Millisecond)
	defer cancel()
	lock, err := rundir.Lock(waiting, d.Server, "speaker")
	if err == nil {
		defer lock.Close()
		speaker.Prefix = strings.TrimSuffix(lock.Name(), "speaker")
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the player of the last sound is still running")
	} else {
		player, err = speaker.Play(ctx, d.Event())
	}
	if player == "" && orBell {
		if rung, _ := d.writeTerminals(func(tmux.Client) string { return bell }); rung > 0 {
			return "the terminal's bell", err
		}
	}
	return player, err
}
