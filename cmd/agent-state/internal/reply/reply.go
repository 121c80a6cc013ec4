// Package reply answers an agent's dialog from outside its pane. When in doubt it sends nothing.
package reply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/jump"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

const (
	pollEvery = 30 * time.Millisecond
	// reactsIn is how long an agent may take to show that it has heard a key.
	reactsIn = 3 * time.Second
	// opensIn is how long a new dialog may take to be drawn and to listen: an agent may ignore keys at first, as slips.
	opensIn = 800 * time.Millisecond
)

// ErrChanged means that another dialog has taken the place of the one that was shown.
var ErrChanged = errors.New("the dialog has changed since it was shown")

// Prompt is a dialog that is open in a pane.
type Prompt struct {
	core.Dialog
	Pane core.Pane
	// Listed is what tmux.Server.SetListed left on the pane.
	Listed string
}

// Read returns the dialog that a pane's agent waits on, or says why there is none to answer.
func Read(ctx context.Context, server tmux.Server, id string) (Prompt, error) {
	prompt, err := look(ctx, server, id)
	if pane := prompt.Pane; pane.State == core.Blocked && pane.Changed.Within(opensIn, core.At(time.Now())) {
		time.Sleep(opensIn - time.Since(pane.Changed.Time()))
		return look(ctx, server, id)
	}
	return prompt, err
}

func look(ctx context.Context, server tmux.Server, id string) (Prompt, error) {
	closeup, err := server.Closeup(ctx, id)
	if err != nil {
		return Prompt{}, err
	}
	pane := closeup.Pane
	prompt := Prompt{Pane: pane, Listed: closeup.Listed}
	read, found := roster.Adapter(pane).Dialog, false
	// A screen alone proves nothing: a killed agent leaves its last frame, and an answer can quote a dialog.
	switch {
	case pane.State != core.Blocked || pane.Question || !running(pane):
		return prompt, fmt.Errorf("%s is not waiting on a dialog", pane.Name())
	case jump.InNeovim(pane):
		return prompt, fmt.Errorf("%s runs inside Neovim, which would get the keys", pane.Name())
	case read != nil:
		prompt.Dialog, found = read(closeup.Screen)
	}
	if !found {
		return prompt, fmt.Errorf("%s shows no dialog that agent-state recognises", pane.Name())
	}
	return prompt, nil
}

func running(pane core.Pane) bool {
	if pane.Owner.PID == 0 {
		return !pane.Dead
	}
	process, alive := proc.Reread(pane.Owner)
	return alive && !process.Stopped
}

func (p Prompt) same(other Prompt) bool {
	return p.Pane.Owner == other.Pane.Owner && p.Same(other.Dialog)
}

// Send chooses an option, counted from 1, of a prompt that was shown, and waits for the dialog to go.
// It returns the dialog that follows at once, if one does.
func Send(ctx context.Context, server tmux.Server, shown Prompt, number int) (*Prompt, error) {
	defer lock(server)()
	last, err := press(ctx, server, shown, number)
	if err != nil {
		return nil, fmt.Errorf("no answer was sent: %w", err)
	}
	// A key that was only typed into an option changes its label, and that is no answer.
	next, gone := await(ctx, server, shown, func(now *Prompt) bool {
		return now == nil || !slices.Equal(now.Text, last.Text) || now.Pane.Changed != last.Pane.Changed
	})
	if !gone {
		return nil, fmt.Errorf("the key was sent, but %s still shows the dialog, or asks the same again", shown.Pane.Name())
	}
	if next != nil {
		time.Sleep(opensIn)
	}
	return next, nil
}

// press sends an option's keys one by one, each after a fresh look, and returns what it saw before the last.
func press(ctx context.Context, server tmux.Server, shown Prompt, number int) (Prompt, error) {
	if number < 1 || number > len(shown.Options) {
		return shown, fmt.Errorf("the dialog has no option %d, only 1 to %d", number, len(shown.Options))
	}
	for {
		now, err := look(ctx, server, shown.Pane.ID)
		if err != nil {
			return now, err
		}
		if !now.same(shown) {
			return now, ErrChanged
		}
		keys := now.Options[number-1].Keys
		if len(keys) == 0 {
			return now, fmt.Errorf("option %d can only be chosen in the pane", number)
		}
		if err := server.Press(ctx, shown.Pane.ID, keys[0]); err != nil || len(keys) == 1 {
			return now, err
		}
		if _, moved := await(ctx, server, shown, func(now *Prompt) bool {
			return now != nil && (!now.same(shown) || slices.Equal(now.Options[number-1].Keys, keys[1:]))
		}); !moved {
			return now, errors.New("the dialog's mark did not move")
		}
	}
}

// await polls until the pane's prompt, nil for none, has been as wanted twice in a row: once may be a half-drawn frame.
func await(ctx context.Context, server tmux.Server, shown Prompt, wanted func(*Prompt) bool) (*Prompt, bool) {
	held := false
	for deadline := time.Now().Add(reactsIn); time.Now().Before(deadline); {
		time.Sleep(pollEvery)
		var now *Prompt
		if prompt, err := look(ctx, server, shown.Pane.ID); err == nil {
			now = &prompt
		} else if ctx.Err() != nil {
			break
		}
		holds := wanted(now)
		if holds && held {
			return now, true
		}
		held = holds
	}
	return nil, false
}

// lock makes replies take turns: of two at once, the second's key would land on whatever follows the dialog.
func lock(server tmux.Server) (unlock func()) {
	file, err := wake.Open(server, "reply")
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	return func() { _ = file.Close() }
}
