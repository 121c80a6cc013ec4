package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tmux-agent-state/core"
)

const (
	// showsIn and takesIn are how long a busy machine may take to draw a paste, and to begin the turn.
	showsIn = 20 * time.Second
	takesIn = 60 * time.Second
	// commandStartsIn is how long a slash command that has left the box may take to begin a turn. Many begin none.
	commandStartsIn = 2 * time.Second
)

// Why a prompt was not sent. Only after ErrUnconfirmed has anything been typed.
var (
	ErrDialog      = errors.New("a dialog is open")
	ErrGone        = errors.New("the agent has gone")
	ErrUnconfirmed = errors.New("the text was typed, but not seen to be taken")
	errLineBreak   = errors.New("the Enter key made a new line in the input box")
	errBusy        = errors.New("the agent has begun another turn")
)

// SendNow is Send for an agent that is idle already. It types nothing if check objects to the pane as it is at the last moment.
func (t Target) SendNow(ctx context.Context, text string, check func(core.Pane) error) (turn int, err error) {
	lock, err := t.lock(ctx)
	if err != nil {
		return 0, orGone(ctx, err)
	}
	defer lock.Close()
	return t.typist().send(ctx, text, check)
}

func (t typist) send(ctx context.Context, text string, check func(core.Pane) error) (turn int, err error) {
	before, err := t.emptyBox(ctx)
	if err == nil {
		err = check(before.Pane)
	}
	agent := t.agents.Of(before.Pane)
	if err == nil {
		text, err = Prepare(agent, text)
	}
	if err != nil {
		return 0, orGone(ctx, err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), showsIn+2*takesIn)
	defer cancel()
	if err := t.Paste(ctx, before, text); err != nil {
		return 0, err
	}
	turn, err = t.submit(ctx, before, text)
	if err != nil {
		return 0, fmt.Errorf("%w: %v", ErrUnconfirmed, err) //nolint:errorlint // the cause must not be taken for a refusal
	}
	return turn, nil
}

// box returns the text in the input box of an agent that can take a prompt, or says why it cannot.
func (t typist) box(seen Sight) (string, error) {
	read, err := t.agents.Of(seen.Pane).Typing.Box, t.unreachable(seen)
	switch {
	case err != nil:
		return "", err
	case seen.State() == core.Working:
		return "", errBusy
	case !seen.TakesPrompt():
		return "", ErrDialog
	case read == nil || seen.Reporter != core.FromAgent || seen.Headless:
		return "", errors.New("the agent has no input box that agent-state can read")
	}
	return read(seen.Screen)
}

// emptyBox waits a little for the box to be empty, since an agent that has just become idle may still be drawing.
func (t typist) emptyBox(ctx context.Context) (Sight, error) {
	var unfit error
	empty := twice(func(Sight) bool { return unfit == nil })
	seen, err := t.poll(ctx, reactsIn, func(seen Sight) (bool, error) {
		var text string
		text, unfit = t.box(seen)
		if unfit == nil && text != "" {
			unfit = errors.New("its input box holds a draft")
		}
		if !seen.TakesPrompt() {
			return false, unfit
		}
		return empty(seen)
	})
	if errors.Is(err, errNotInTime) {
		return seen, cmp.Or(unfit, err)
	}
	return seen, err
}

// submit presses Enter once the box shows the text, and waits for the agent's own sign that a turn began.
func (t typist) submit(ctx context.Context, before Sight, text string) (turn int, err error) {
	for range 2 { // an agent may take an Enter that comes close behind a paste for a line break
		seen, err := t.awaitPasted(ctx, before, text)
		if err != nil {
			return 0, err
		}
		if err := t.Press(ctx, seen, "Enter"); err != nil {
			return 0, err
		}
		turn, err = t.awaitTaken(ctx, seen, text)
		if !errors.Is(err, errLineBreak) {
			return turn, err
		}
	}
	return 0, errLineBreak
}

// awaitPasted returns a sight in which the box has held the text, and nothing else, for as long as the agent needs.
func (t typist) awaitPasted(ctx context.Context, before Sight, text string) (Sight, error) {
	pasted, typing := plain(text), t.agents.Of(before.Pane).Typing
	var showing core.Debounce
	seen, err := t.poll(ctx, showsIn, func(seen Sight) (bool, error) {
		if seen.Owner != before.Owner {
			return false, ErrGone
		}
		box, unfit := t.box(seen)
		shown := unfit == nil && shows(box, pasted, typing.Folded)
		return !showing.Pending(shown, typing.EnterDelay+pollEvery, core.At(time.Now())) && shown, nil
	})
	if errors.Is(err, errNotInTime) {
		err = errors.New("the input box did not show it, so Enter was not pressed")
	}
	return seen, err
}

// awaitTaken returns the turn that Enter has begun, or 0 for a command that began none. entered is the sight before Enter.
func (t typist) awaitTaken(ctx context.Context, entered Sight, text string) (turn int, err error) {
	pasted, isCommand := plain(text), slashCommand.Match(text)
	typing := t.agents.Of(entered.Pane).Typing
	boxBefore, _ := t.box(entered)
	var leaving core.Debounce
	_, err = t.poll(ctx, takesIn, func(seen Sight) (bool, error) {
		box, unfit := t.box(seen)
		shown := unfit == nil && shows(box, pasted, typing.Folded)
		commandLeft := isCommand && !shown
		starting := leaving.Pending(commandLeft, commandStartsIn, core.At(time.Now()))
		switch {
		case seen.Turn > entered.Turn:
			turn = entered.Turn + 1
			return true, nil
		case commandLeft && typing.UnknownCommand.Count(seen.Screen.Text) > typing.UnknownCommand.Count(entered.Screen.Text):
			return false, errors.New("the agent does not know that command")
		case commandLeft:
			return !starting, nil
		case seen.Owner != entered.Owner:
			return false, ErrGone
		case shown && box != boxBefore && strings.HasSuffix(box, "\n"):
			return false, errLineBreak
		}
		return false, nil
	})
	if errors.Is(err, errNotInTime) {
		err = errors.New("no turn began after Enter")
	}
	return turn, err
}
