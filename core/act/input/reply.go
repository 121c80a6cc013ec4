package input

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
)

var errStuck = errors.New("the dialog's mark did not move")

// Choose answers a prompt that was shown, and waits for the dialog to go. Its options are counted from 1, and only
// boxes to tick may be several. It returns the dialog that follows at once, if one does.
func (t Target) Choose(ctx context.Context, shown Prompt, numbers ...int) (*Prompt, error) {
	lock, err := t.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	next, err := t.typist().choose(ctx, shown, numbers...)
	if err == nil {
		t.noteAnswer(shown, numbers...)
	}
	return next, err
}

func (t typist) choose(ctx context.Context, shown Prompt, numbers ...int) (*Prompt, error) {
	err := shown.offers(numbers)
	switch {
	case err != nil:
	case shown.Options[numbers[0]-1].Kind == core.Check:
		err = t.tick(ctx, shown, numbers)
	default:
		err = t.pressOption(ctx, shown, numbers[0])
	}
	if err != nil {
		return nil, fmt.Errorf("no answer was sent: %w", err)
	}
	next, err := t.awaitAnswered(ctx, shown)
	if next == nil && err == nil {
		err = t.takeBackStrayKey(ctx, shown.Options[numbers[0]-1])
	}
	return next, err
}

// takeBackStrayKey finds an option's key in the input box, where it lands if the person has just answered in the pane.
func (t typist) takeBackStrayKey(ctx context.Context, option core.Option) error {
	seen, _ := t.Capture(ctx) // the answer may have closed the pane
	read := t.agents.Of(seen.Pane).Typing.Box
	if read == nil || len(option.Keys) == 0 || t.unreachable(seen) != nil {
		return nil
	}
	key := option.Keys[len(option.Keys)-1]
	if box, _ := read(seen.Screen); len(key) != 1 || box != key {
		return nil
	}
	_ = t.Press(ctx, seen, "BSpace")
	return errors.New("the answer came too late: the dialog had just been answered in the pane")
}

// awaitAnswered waits for a dialog to go after its last key, and returns the one that follows at once, if one does.
// Whatever happens, the dialog's id does not outlast it, so no second answer can name that.
func (t typist) awaitAnswered(ctx context.Context, answered Prompt) (*Prompt, error) {
	// A key that was only typed into an option changes its label, and that is no answer.
	next, gone := t.await(ctx, func(now *Prompt) bool {
		return now == nil || !slices.Equal(now.Text, answered.Text) || now.ID() != answered.ID()
	})
	if gone && next != nil {
		if prompt, err := t.dialog(ctx); err == nil && prompt.ID() != answered.ID() {
			return &prompt, nil
		}
	}
	// The heartbeat needs a moment to see that the dialog has gone, and a wait that follows must not meet it.
	seen, _ := t.poll(ctx, time.Second, once(func(now Sight) bool { return !gone || now.Dialog != answered.Pane.Dialog }))
	if seen.Dialog == answered.Pane.Dialog {
		_ = t.Amend(ctx, seen, state.RenewDialog) // the pane may have closed
	}
	if !gone {
		return nil, fmt.Errorf("the key was sent, but %s still shows the dialog, or asks the same again", answered.Name())
	}
	return nil, nil
}

// lookAgain returns the prompt that was shown as it is now, or says why it is no longer there.
func (t typist) lookAgain(ctx context.Context, shown Prompt) (Prompt, error) {
	now, err := t.look(ctx)
	if err == nil && !now.same(shown) || errors.Is(err, errNoDialog) {
		err = ErrChanged
	}
	return now, err
}

// pressOption sends an option's keys one by one, each after a fresh look.
func (t typist) pressOption(ctx context.Context, shown Prompt, number int) error {
	for {
		now, err := t.lookAgain(ctx, shown)
		if err != nil {
			return err
		}
		keys := now.Options[number-1].Keys
		switch {
		case now.Options[number-1].Field:
			return fmt.Errorf("option %d takes text", number)
		case len(keys) == 0:
			return fmt.Errorf("option %d can only be chosen in the pane", number)
		}
		if err := t.Press(ctx, now.Sight, keys[0]); err != nil || len(keys) == 1 {
			return err
		}
		_, moved := t.await(ctx, func(now *Prompt) bool {
			return now != nil && (!now.same(shown) || slices.Equal(now.Options[number-1].Keys, keys[1:]))
		})
		if !moved {
			return errStuck
		}
	}
}

// tick ticks exactly these boxes, and then submits them.
func (t typist) tick(ctx context.Context, shown Prompt, numbers []int) error {
	for range len(shown.Options) + 1 {
		now, err := t.lookAgain(ctx, shown)
		if err != nil {
			return err
		}
		wrong := firstWrongBox(now.Options, numbers)
		if wrong == 0 && now.Submit == "" {
			break
		}
		if wrong == 0 {
			return t.Press(ctx, now.Sight, now.Submit)
		}
		if err := t.pressOption(ctx, shown, wrong); err != nil {
			return err
		}
		_, ticked := t.await(ctx, func(next *Prompt) bool {
			return next != nil && (!next.same(shown) || next.Options[wrong-1].Checked != now.Options[wrong-1].Checked)
		})
		if !ticked {
			break
		}
	}
	return errors.New("the boxes did not come out as asked, so they were not submitted")
}

// firstWrongBox returns the number of the first box whose tick differs from what is wanted, or 0.
func firstWrongBox(options []core.Option, ticked []int) int {
	for i, option := range options {
		if option.Kind == core.Check && option.Checked != slices.Contains(ticked, i+1) {
			return i + 1
		}
	}
	return 0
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
