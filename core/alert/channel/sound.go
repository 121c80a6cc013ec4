package channel

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"tmux-agent-state/core/alert/sound"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

// sound plays the alert's sound. If no player works, the terminals' bell may stand in.
func (d *Delivery) sound(ctx context.Context, orBell bool) (string, error) {
	speaker := sound.Speaker{Settings: d.Settings.Sound, Env: d.env}
	var player string
	lock, err := d.takeSpeaker()
	if lock != nil {
		defer lock.Close()
		speaker.Prefix = wake.File(d.Server, "")
	}
	if err == nil {
		player, err = speaker.Play(ctx, d.State())
	}
	if player == "" && orBell {
		if rung, _ := d.writeTerminals(func(tmux.Client) string { return bell }); rung > 0 {
			return "the terminal's bell", err
		}
	}
	return player, err
}

// takeSpeaker waits for the last sound to end, but not so long that this one would be stale.
// Where no lock can be made it returns neither a file nor an error: two sounds at once are better than none.
func (d *Delivery) takeSpeaker() (*os.File, error) {
	const patience, again = 3500 * time.Millisecond, 50 * time.Millisecond
	lock, err := wake.Open(d.Server, "speaker")
	if err != nil {
		return nil, nil
	}
	for start := time.Now(); syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == syscall.EWOULDBLOCK; time.Sleep(again) {
		if time.Since(start) > patience {
			return lock, errors.New("the player of the last sound is still running")
		}
	}
	return lock, nil
}
