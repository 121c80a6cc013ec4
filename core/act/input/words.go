package input

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"tmux-agent-state/core"
)

// fieldHolds is the most characters that go into a dialog's field. An agent may fold a longer paste, which then cannot be seen.
const fieldHolds = 500

// ChooseWithText answers a prompt that was shown with an option, counted from 1, and with words.
// An option that is a text field gets them there. After any other they are the next prompt, which waits for the agent to be idle.
func (t Target) ChooseWithText(ctx context.Context, shown Prompt, number int, text string) error {
	if err := shown.offers([]int{number}); err != nil {
		return fmt.Errorf("no answer was sent: %w", err)
	}
	if shown.Options[number-1].Field {
		return t.answerInField(ctx, shown, number, text)
	}
	if _, err := Prepare(t.Agents.Of(shown.Pane), text); err != nil {
		return fmt.Errorf("no answer was sent: %w", err)
	}
	next, err := t.Choose(ctx, shown, number)
	switch {
	case err != nil:
		return fmt.Errorf("%w; the text was not sent", err)
	case next != nil:
		err = errors.New("another dialog followed")
	default:
		// The state needs a moment to follow the screen, and Send refuses a blocked agent.
		_, _ = t.typist().poll(ctx, reactsIn, once(func(now Sight) bool { return now.State() != core.Blocked }))
		_, err = t.sendAfter(ctx, shown.Options[number-1].Kind, text)
	}
	if err != nil {
		return fmt.Errorf("option %d was chosen, but the text did not go through: %w", number, err)
	}
	return nil
}

func (t Target) answerInField(ctx context.Context, shown Prompt, number int, text string) error {
	text, err := fieldText(text)
	if err != nil {
		return fmt.Errorf("no answer was sent: %w", err)
	}
	lock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	last, err := t.typist().fillField(ctx, shown, number, text)
	if err != nil {
		return fmt.Errorf("no answer was sent: %w", err)
	}
	if _, err = t.typist().awaitAnswered(ctx, last); err == nil {
		t.noteAnswer(shown, number)
	}
	return err
}

// fieldText cleans a text for a field, or says why it cannot go there.
func fieldText(text string) (string, error) {
	err := CheckEncoding(text)
	if err != nil {
		return "", err
	}
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.ContainsAny(strings.TrimSpace(text), "\r\n") {
		return "", errors.New("a dialog's field takes only one line")
	}
	text = strings.TrimSpace(core.StripControls(text))
	switch {
	case text == "":
		return "", ErrEmpty
	case utf8.RuneCountInString(text) > fieldHolds:
		return "", fmt.Errorf("a dialog's field takes at most %d characters", fieldHolds)
	case strings.HasSuffix(text, `\`): // Enter would make a new line
		text += " "
	}
	return text, nil
}

// fillField pastes into a field and presses Enter once the text shows there. It returns what it saw before Enter.
func (t typist) fillField(ctx context.Context, shown Prompt, number int, text string) (Prompt, error) {
	if err := t.mark(ctx, shown, number); err != nil {
		return shown, err
	}
	if err := t.Paste(ctx, shown.Sight, text); err != nil {
		return shown, err
	}
	filled := func(now *Prompt) bool { return now != nil && now.filled(shown, number, text) }
	if _, seen := t.await(ctx, filled); !seen {
		return shown, errors.New("the text was pasted but did not show in the field, so Enter was not pressed")
	}
	now, err := t.dialog(ctx) // the text gives it a new id, and the wait for that outlasts any EnterDelay
	if err != nil || !filled(&now) {
		return now, errors.New("the dialog changed after the text was pasted, so Enter was not pressed")
	}
	if err := t.Press(ctx, now.Sight, "Enter"); err != nil {
		return now, fmt.Errorf("the text is in the field, but Enter was not pressed: %w", err)
	}
	return now, nil
}

// mark moves a dialog's mark to an option, one step after each fresh look.
func (t typist) mark(ctx context.Context, shown Prompt, number int) error {
	for {
		now, err := t.lookAgain(ctx, shown)
		switch {
		case err != nil:
			return err
		case !now.Options[number-1].Field:
			return ErrChanged
		case now.Marked == number:
			return nil
		}
		if err := t.Press(ctx, now.Sight, "Down"); err != nil { // a field is the last option
			return err
		}
		if _, moved := t.await(ctx, func(next *Prompt) bool {
			return next != nil && (!next.same(shown) || next.Marked == now.Marked+1)
		}); !moved {
			return errStuck
		}
	}
}

// filled reports whether p is the prompt that was shown, with the mark on a field that now holds the text.
// The text is among its words, so it may have another id by now.
func (p Prompt) filled(shown Prompt, number int, text string) bool {
	if p.Marked != number || len(p.Options) != len(shown.Options) || p.Same(shown.Dialog) {
		return false
	}
	label := p.Options[number-1].Label
	p.Options = slices.Clone(p.Options)
	p.Options[number-1] = shown.Options[number-1]
	unwrapped := func(s string) string { return strings.Join(strings.Fields(s), "") }
	label, text = unwrapped(label), unwrapped(text)
	// A hint may follow the text, and a field that has scrolled shows only its end.
	return p.Owner == shown.Owner && p.Changed == shown.Changed && p.Same(shown.Dialog) && label != "" && (strings.HasPrefix(label, text) || strings.HasSuffix(text, label))
}
