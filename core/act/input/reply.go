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

// opensIn is how long a new dialog may take to be drawn and to listen: an agent may ignore the first keys, in case they were meant for its box.
const opensIn = 800 * time.Millisecond

// ErrChanged means that another dialog has taken the place of the one that was shown.
var ErrChanged = errors.New("the dialog has changed since it was shown")

var errStuck = errors.New("the dialog's mark did not move")

// Prompt is a dialog that is open in a pane.
type Prompt struct {
	core.Dialog
	Sight
}

// Dialog returns the dialog that a pane's agent waits on, or says why there is none to answer.
func (t Target) Dialog(ctx context.Context) (Prompt, error) { return t.typist().dialog(ctx) }

func (t typist) dialog(ctx context.Context) (Prompt, error) {
	prompt, err := t.look(ctx)
	if pane := prompt.Pane; pane.State() == core.Blocked && pane.Changed.Within(opensIn, core.At(time.Now())) {
		time.Sleep(opensIn - time.Since(pane.Changed.Time()))
		return t.look(ctx)
	}
	return prompt, err
}

func (t typist) look(ctx context.Context) (Prompt, error) {
	seen, err := t.Capture(ctx)
	if err != nil {
		return Prompt{}, err
	}
	return t.read(seen)
}

// read returns the dialog in a sight. A screen alone proves nothing: a killed agent leaves its last frame, and an answer can quote a dialog.
func (t typist) read(seen Sight) (Prompt, error) {
	prompt, found := Prompt{Sight: seen}, false
	read, err := t.agents.Of(seen.Pane).Dialog, t.unreachable(seen)
	switch {
	case !seen.Phase.HasDialog() || errors.Is(err, ErrGone):
		return prompt, fmt.Errorf("%s is not waiting on a dialog", seen.Name())
	case err != nil:
		return prompt, err
	case read != nil:
		prompt.Dialog, found = read(seen.Screen.Text)
	}
	if !found {
		return prompt, fmt.Errorf("%s shows no dialog that agent-state recognises", seen.Name())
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
	return t.typist().choose(ctx, shown, number)
}

func (t typist) choose(ctx context.Context, shown Prompt, number int) (*Prompt, error) {
	last, err := t.pressOption(ctx, shown, number)
	if err != nil {
		return nil, fmt.Errorf("no answer was sent: %w", err)
	}
	return t.awaitAnswered(ctx, last)
}

// awaitAnswered waits for a dialog to go after its last key, and returns the one that follows at once, if one does.
func (t typist) awaitAnswered(ctx context.Context, last Prompt) (*Prompt, error) {
	// A key that was only typed into an option changes its label, and that is no answer.
	next, gone := t.await(ctx, func(now *Prompt) bool {
		return now == nil || !slices.Equal(now.Text, last.Text) || now.Pane.Changed != last.Pane.Changed
	})
	if !gone {
		return nil, fmt.Errorf("the key was sent, but %s still shows the dialog, or asks the same again", last.Pane.Name())
	}
	if next != nil {
		time.Sleep(opensIn)
		return next, nil
	}
	// The heartbeat needs a moment to see that the dialog has gone, and a wait that follows must not meet it.
	_, _ = t.poll(ctx, time.Second, once(func(now Sight) bool { return now.Changed != last.Pane.Changed }))
	return nil, nil
}

// pressOption sends an option's keys one by one, each after a fresh look, and returns what it saw before the last.
func (t typist) pressOption(ctx context.Context, shown Prompt, number int) (Prompt, error) {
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
		if err := t.Press(ctx, now.Sight, keys[0]); err != nil || len(keys) == 1 {
			return now, err
		}
		if _, moved := t.await(ctx, func(now *Prompt) bool {
			return now != nil && (!now.same(shown) || slices.Equal(now.Options[number-1].Keys, keys[1:]))
		}); !moved {
			return now, errStuck
		}
	}
}

// await polls until the pane's prompt is as wanted. The prompt is nil for none, also once the pane has closed.
func (t typist) await(ctx context.Context, wanted func(*Prompt) bool) (now *Prompt, ok bool) {
	_, err := t.poll(ctx, reactsIn, twice(func(seen Sight) bool {
		now = nil
		if prompt, err := t.read(seen); err == nil {
			now = &prompt
		}
		return wanted(now)
	}))
	if errors.Is(orGone(ctx, err), ErrGone) {
		return nil, wanted(nil)
	}
	return now, err == nil
}
