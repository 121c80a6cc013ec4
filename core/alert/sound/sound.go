// Package sound makes the two sounds and hands them to the system's player.
package sound

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/wav"

	"tmux-agent-state/core"
)

var players = [][]string{{"afplay"}, {"pw-play"}, {"paplay"}, {"canberra-gtk-play", "-f"}, {"aplay", "-q"}}

// Play plays a state's sound, by way of a WAV file at path.
func Play(ctx context.Context, state core.State, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer os.Remove(path)
	defer file.Close()
	if err := wav.Encode(file, chime(state), beep.Format{SampleRate: chimeRate, NumChannels: 1, Precision: 2}); err != nil {
		return err
	}
	for _, player := range players {
		if exec.CommandContext(ctx, player[0], append(player[1:], path)...).Run() == nil {
			return nil
		}
	}
	return errors.New("no sound player works")
}
