package input

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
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

var errStuck = errors.New("the dialog's mark did not move")

// Prompt is a dialog that is open in a pane.
type Prompt struct {
	core.Dialog
	Pane core.Pane
	// ShownHash is the Hash that was last given to NoteShown.
	ShownHash string
}

// Dialog returns the dialog that a pane's agent waits on, or says why there is none to answer.
func (t Target) Dialog(ctx context.Context) (Prompt, error) {
	prompt, err := t.look(ctx)
	if pane := prompt.Pane; pane.State() == core.Blocked && pane.Changed.Within(opensIn, core.At(time.Now())) {
		time.Sleep(opensIn - time.Since(pane.Changed.Time()))
		return t.look(ctx)
	}
	return prompt, err
}

func (t Target) look(ctx context.Context) (Prompt, error) {
	captured, err := t.capture(ctx)
	if err != nil {
		return Prompt{}, err
	}
	pane := captured.Pane
	prompt := Prompt{Pane: pane, ShownHash: captured.ShownHash}
	read, found := t.Agents.Of(pane).Dialog, false
	// A screen alone proves nothing: a killed agent leaves its last frame, and an answer can quote a dialog.
	switch err := t.unreachable(captured); {
	case !pane.Phase.HasDialog() || errors.Is(err, ErrGone):
		return prompt, fmt.Errorf("%s is not waiting on a dialog", pane.Name())
	case err != nil:
		return prompt, err
	case read != nil:
		prompt.Dialog, found = read(captured.screen)
	}
	if !found {
		return prompt, fmt.Errorf("%s shows no dialog that agent-state recognises", pane.Name())
	}
	return prompt, nil
}

// NoteShown notes which dialog the person was last shown, or with "" that none was.
func (t Target) NoteShown(ctx context.Context, hash string) error {
	return t.Server.Exec(ctx, tmux.SetOnPane(t.ID, store.ShownOption, hash))
}

func (p Prompt) same(other Prompt) bool {
	return p.Pane.Owner == other.Pane.Owner && p.Same(other.Dialog)
}

func (p Prompt) has(number int) error {
	if number < 1 || number > len(p.Options) {
		return fmt.Errorf("the dialog has no option %d, only 1 to %d", number, len(p.Options))
	}
	return nil
}

// Choose chooses an option, counted from 1, of a prompt that was shown, and waits for the dialog to go.
// It returns the dialog that follows at once, if one does.
func (t Target) Choose(ctx context.Context, shown Prompt, number int) (*Prompt, error) {
	lock, err := t.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	last, err := t.pressOption(ctx, shown, number)
	if err != nil {
		return nil, fmt.Errorf("no answer was sent: %w", err)
	}
	return t.awaitAnswered(ctx, last)
}

// awaitAnswered waits for a dialog to go after its last key, and returns the one that follows at once, if one does.
func (t Target) awaitAnswered(ctx context.Context, last Prompt) (*Prompt, error) {
	// A key that was only typed into an option changes its label, and that is no answer.
	next, gone := t.await(ctx, func(now *Prompt) bool {
		return now == nil || !slices.Equal(now.Text, last.Text) || now.Pane.Changed != last.Pane.Changed
	})
	if !gone {
		return nil, fmt.Errorf("the key was sent, but %s still shows the dialog, or asks the same again", last.Pane.Name())
	}
	if next != nil {
		time.Sleep(opensIn)
	} else {
		t.awaitRecord(ctx, last.Pane)
	}
	return next, nil
}

// awaitRecord gives the heartbeat time to see that a dialog has gone, so that a wait which follows does not meet it.
func (t Target) awaitRecord(ctx context.Context, blocked core.Pane) {
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(pollEvery) {
		if now, err := t.capture(ctx); err != nil || now.Changed != blocked.Changed {
			return
		}
	}
}

// pressOption sends an option's keys one by one, each after a fresh look, and returns what it saw before the last.
func (t Target) pressOption(ctx context.Context, shown Prompt, number int) (Prompt, error) {
	if err := shown.has(number); err != nil {
		return shown, err
	}
	for {
		now, err := t.look(ctx)
		if err != nil {
			return now, err
		}
		if !now.same(shown) {
			return now, ErrChanged
		}
		keys := now.Options[number-1].Keys
		if now.Options[number-1].Field {
			return now, fmt.Errorf("option %d takes text", number)
		}
		if len(keys) == 0 {
			return now, fmt.Errorf("option %d can only be chosen in the pane", number)
		}
		if err := t.press(ctx, keys[0]); err != nil || len(keys) == 1 {
			return now, err
		}
		if _, moved := t.await(ctx, func(now *Prompt) bool {
			return now != nil && (!now.same(shown) || slices.Equal(now.Options[number-1].Keys, keys[1:]))
		}); !moved {
			return now, errStuck
		}
	}
}

// await polls until the pane's prompt, nil for none, has been as wanted twice in a row: once may be a half-drawn frame.
func (t Target) await(ctx context.Context, wanted func(*Prompt) bool) (*Prompt, bool) {
	held := false
	for deadline := time.Now().Add(reactsIn); time.Now().Before(deadline); {
		time.Sleep(pollEvery)
		var now *Prompt
		if prompt, err := t.look(ctx); err == nil {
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
