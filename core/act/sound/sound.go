// Package sound makes the sounds and hands them to the system's player, always as WAV.
package sound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core/act/program"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
)

// playerGrace is how much longer than its sound a player may run.
const playerGrace = 3 * time.Second

var players = [][]string{{"afplay"}, {"pw-play"}, {"paplay"}, {"canberra-gtk-play", "-f"}, {"aplay", "-q"}}

// Speaker plays the sounds. Only Settings need be set.
type Speaker struct {
	Settings config.Sound
	Env      program.Env
	// Prefix starts the path of each WAV file. Without it, or if nothing can be written there, a temporary file serves.
	Prefix string
}

// Player returns the path of the first player that is installed.
func (s Speaker) Player() (string, error) {
	installed, err := s.players()
	if err != nil {
		return "", err
	}
	path, _ := s.Env.Find(installed[0][0])
	return path, nil
}

// Check says what is wrong with the user's own file for an event, if they have one.
func (s Speaker) Check(event alert.Event) error {
	_, err := s.clip(event)
	return err
}

// Play plays the sound of an event to its end, and returns the name of the player that worked.
// If the user's own file is at fault it plays the built-in sound, and returns both a name and an error.
func (s Speaker) Play(ctx context.Context, event alert.Event) (player string, err error) {
	installed, err := s.players()
	if err != nil {
		return "", err
	}
	clip, fileErr := s.clip(event)
	if fileErr != nil {
		fileErr = fmt.Errorf("%w; the built-in sound played instead", fileErr)
	}
	path := s.Prefix + string(event) + ".wav"
	if s.Prefix == "" || clip.write(path, s.Settings.Volume) != nil {
		folder, err := os.MkdirTemp("", "agent-state")
		if err != nil {
			return "", err
		}
		defer os.RemoveAll(folder)
		path = filepath.Join(folder, string(event)+".wav")
		if err := clip.write(path, s.Settings.Volume); err != nil {
			return "", err
		}
	}
	var failures []string
	for _, words := range installed {
		limit, cancel := context.WithTimeout(ctx, clip.length()+playerGrace)
		err := s.Env.Run(limit, nil, slices.Concat(words, []string{path})...)
		cancel()
		if err == nil {
			return filepath.Base(words[0]), fileErr
		}
		if failures = append(failures, err.Error()); ctx.Err() != nil {
			break
		}
	}
	return "", fmt.Errorf("no player works (%s)", strings.Join(failures, "; "))
}

func (s Speaker) players() ([][]string, error) {
	missing := func(words []string) bool {
		_, found := s.Env.Find(words[0])
		return !found
	}
	if own := s.Settings.Player; len(own) > 0 {
		if missing(own) {
			return nil, fmt.Errorf("sound.player names %q, which is not a program on the PATH, nor the full path of one", own[0])
		}
		return [][]string{own}, nil
	}
	if installed := slices.DeleteFunc(slices.Clone(players), missing); len(installed) > 0 {
		return installed, nil
	}
	return nil, errors.New("no player is installed; install pw-play, paplay or aplay, or set sound.player")
}

// Off reports whether the user has set an event's sound to "off".
func (s Speaker) Off(event alert.Event) bool { return s.file(event) == "off" }

func (s Speaker) file(event alert.Event) string {
	files := map[alert.Event]string{alert.Blocked: s.Settings.Blocked, alert.Failed: s.Settings.Failed, alert.Finished: s.Settings.Idle}
	return cmp.Or(s.Env.Get("AGENT_SOUND_"+strings.ToUpper(string(event))), files[event])
}

// clip always returns a sound: the user's, or else the built-in one.
func (s Speaker) clip(event alert.Event) (clip, error) {
	path := s.file(event)
	if path == "" || s.Off(event) {
		return chime(event), nil
	}
	if path = s.Env.Expand(path); !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(paths.Config()), path)
	}
	own, err := readClip(path)
	if err != nil {
		return chime(event), fmt.Errorf("%s: %w", path, err)
	}
	return own, nil
}
