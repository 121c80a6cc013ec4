package input

import (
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
	// leavesIn is how long a text may stay in the box after Enter before we test whether the agent has ignored the key.
	leavesIn = 15 * time.Second
)

// Why a prompt was not sent. Only after ErrUnconfirmed can any of it have been taken, or be left in the box.
var (
	ErrDialog      = errors.New("a dialog is open")
	ErrGone        = errors.New("the agent has gone")
	ErrUnconfirmed = errors.New("the text was typed, but not seen to be taken")
	errDraft       = errors.New("its input box holds a draft")
	errBusy        = errors.New("the agent has begun another turn")
)

// notTaken is a cause that proves that the agent has heard Enter and has not taken the text.
type notTaken string

func (n notTaken) Error() string { return string(n) }

const (
	errLineBreak      notTaken = "Enter makes a new line in this agent, and its key for submitting is not known"
	errIgnored        notTaken = "the agent did not take the text at Enter"
	errUnknownCommand notTaken = "the agent does not know that command"
)

// SendNow is Send for an agent that is idle already. It types nothing if check objects to the pane as it is at the last moment.
func (t Target) SendNow(ctx context.Context, text string, check func(core.Pane) error) (turn int, err error) {
	lock, err := t.lock(ctx)
	if err != nil {
		return 0, orGone(ctx, err)
	}
	defer lock.Close()
	return t.typist().afresh(func() (int, error) { return t.typist().send(ctx, text, check) })
}

func (t typist) send(ctx context.Context, text string, check func(core.Pane) error) (turn int, err error) {
	before, doubt, err := t.emptyBox(ctx)
	if err == nil {
		err = check(before.Pane)
	}
	agent := t.agents.Of(before.Pane)
	if err == nil {
		text, err = prepare(agent, text, t.command)
	}
	if err == nil && t.joins(before) && slashCommand.Match(text) {
		err = errCommandMidTurn
	}
	if err != nil {
		return 0, orGone(ctx, err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), showsIn+2*takesIn)
	defer cancel()
	if doubt {
		if err := t.proveHint(ctx, before); err != nil {
			return 0, err
		}
		if t.midTurn { // the paste needs the cursor back where it was
			_, _ = t.poll(ctx, reactsIn, once(func(seen Sight) bool { return seen.Screen.CursorX == before.Screen.CursorX }))
		}
	}
	if err := t.Paste(ctx, before, text); err != nil {
		return 0, err
	}
	ours := newPasted(text, agent.Typing.Folded)
	turn, err = t.submit(ctx, before, ours)
	if err == nil {
		return turn, nil
	}
	if errors.As(err, new(notTaken)) && t.takeBack(ctx, before, ours) {
		return 0, fmt.Errorf("%w; the input box is empty again", err)
	}
	return 0, fmt.Errorf("%w: %v", ErrUnconfirmed, err) //nolint:errorlint // the cause must not be taken for a refusal
}

// box returns the text in the input box of an agent that can take a prompt, or says why it cannot.
func (t typist) box(seen Sight) (string, error) {
	read, err := t.agents.Of(seen.Pane).Typing.Box, t.unreachable(seen)
	switch {
	case err != nil:
		return "", err
	case t.joins(seen):
		if err := t.unfitToJoin(seen); err != nil {
			return "", err
		}
	case seen.State() == core.Working:
		return "", errBusy
	case !seen.TakesPrompt():
		return "", ErrDialog
	}
	if read == nil || seen.Reporter != core.FromAgent || seen.Headless {
		return "", errors.New("the agent has no input box that agent-state can read")
	}
	return read(seen.Screen)
}

// submit presses Enter once the box shows the text, and waits for the agent's own sign that a turn began.
func (t typist) submit(ctx context.Context, before Sight, ours pasted) (turn int, err error) {
	turn, err = t.submitWith(ctx, before, ours, "Enter")
	if !errors.Is(err, errLineBreak) {
		return turn, err
	}
	agent, key := t.agents.Of(before.Pane), ""
	if agent.Typing.SubmitKey != nil {
		key = agent.Typing.SubmitKey(agent.Folder(before.Getenv))
	}
	if key == "" { // an agent may take an Enter that comes close behind a paste for a line break
		return t.submitWith(ctx, before, ours, "Enter")
	}
	if err := t.eraseLineBreak(ctx, before, ours); err != nil {
		return 0, err
	}
	return t.submitWith(ctx, before, ours, key)
}

func (t typist) submitWith(ctx context.Context, before Sight, ours pasted, key string) (turn int, err error) {
	return t.afresh(func() (int, error) {
		seen, err := t.awaitPasted(ctx, before, ours)
		if err != nil {
			return 0, err
		}
		if err := t.Press(ctx, seen, key); err != nil {
			return 0, err
		}
		return t.awaitTaken(ctx, seen, ours)
	})
}

func (t typist) eraseLineBreak(ctx context.Context, before Sight, ours pasted) error {
	seen, err := t.awaitPasted(ctx, before, ours)
	if err != nil {
		return err
	}
	_, err = t.edit(ctx, seen, "BSpace")
	return err
}

// awaitPasted returns a sight in which the box has held the text, and nothing else, for as long as the agent needs.
func (t typist) awaitPasted(ctx context.Context, before Sight, ours pasted) (Sight, error) {
	typing := t.agents.Of(before.Pane).Typing
	var showing core.Debounce
	seen, err := t.poll(ctx, showsIn, func(seen Sight) (bool, error) {
		if seen.Owner != before.Owner {
			return false, ErrGone
		}
		if t.midTurn && seen.Phase.HasDialog() {
			return false, errDialogBeforeEnter
		}
		box, unfit := t.box(seen)
		shown := unfit == nil && ours.fills(box)
		return !showing.Pending(shown, typing.EnterDelay+pollEvery, core.At(time.Now())) && shown, nil
	})
	if errors.Is(err, errNotInTime) {
		err = errors.New("the input box did not show just that text, so Enter was not pressed")
	}
	return seen, err
}

// awaitTaken returns the turn that Enter has begun, or 0 for a command that began none. entered is the sight before Enter.
func (t typist) awaitTaken(ctx context.Context, entered Sight, ours pasted) (turn int, err error) {
	unknown := t.agents.Of(entered.Pane).Typing.UnknownCommand
	boxBefore, _ := t.box(entered)
	var leaving, staying core.Debounce
	erased := false
	_, err = t.poll(ctx, takesIn, func(seen Sight) (bool, error) {
		now := core.At(time.Now())
		box, unfit := t.box(seen)
		shown := unfit == nil && ours.fills(box)
		moved := box != boxBefore || seen.Screen.CursorX != entered.Screen.CursorX
		commandLeft := ours.isCommand && !shown
		starting, early := leaving.Pending(commandLeft, commandStartsIn, now), staying.Pending(shown, leavesIn, now)
		switch {
		case t.joins(entered) && unfit == nil && (box == "" || t.mayHint(seen) && !shown) && isQueued(entered, seen, ours):
			turn = entered.Turn
			return true, nil
		case t.joins(entered) && seen.Phase.HasDialog():
			return false, errDialogAfterEnter
		case seen.Turn > entered.Turn && !t.joins(entered):
			turn = entered.Turn + 1
			return true, nil
		case ours.isCommand && unknown.Count(seen.Screen.Text) > unknown.Count(entered.Screen.Text):
			return false, errUnknownCommand
		case erased && moved && unfit == nil && ours.covers(box):
			return false, errIgnored
		case commandLeft:
			return !starting, nil
		case seen.Owner != entered.Owner:
			return false, ErrGone
		case shown && box != boxBefore && strings.HasSuffix(box, "\n"):
			return false, errLineBreak
		case shown && !early && !erased:
			// Keys are read in order. If this one acts on our text, the agent is not slow, but has ignored Enter.
			erased = t.Press(ctx, seen, "BSpace") == nil
		}
		return false, nil
	})
	switch {
	case !errors.Is(err, errNotInTime):
	case t.joins(entered):
		err = errors.New("it did not show in the agent's queue after Enter")
	default:
		err = errors.New("no turn began after Enter")
	}
	return turn, err
}
