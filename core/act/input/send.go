package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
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
	errBusy        = errors.New("the agent has begun another turn")
)

// Send waits until the agent is idle, types a prompt, and returns the number of the turn that this began. That is 0 for a
// command that began none. ctx bounds only the waiting: a prompt that has been pasted is seen through.
func (t Target) Send(ctx context.Context, text string) (turn int, err error) {
	seen, err := t.capture(ctx)
	if err != nil {
		return 0, orGone(ctx, err)
	}
	if _, err = Prepare(t.Agents.Of(seen.Pane), text); err != nil && seen.State() != core.None {
		return 0, cmp.Or(t.unreachable(seen), err)
	}
	for {
		if seen.State() == core.Working {
			if _, err = t.Wait(ctx); err != nil {
				return 0, err
			}
		}
		if turn, err = t.SendNow(ctx, text, sameAgent(seen.Pane)); !errors.Is(err, errBusy) {
			if err == nil && seen.Auto { // this is a word from the person, so the count starts afresh
				_ = t.Server.Exec(ctx, store.SetAutoState(t.ID, core.AutoState{}))
			}
			return turn, err
		}
		seen.Phase = core.PhaseWorking
	}
}

func sameAgent(first core.Pane) func(core.Pane) error {
	return func(now core.Pane) error {
		if now.Owner != first.Owner {
			return ErrGone
		}
		return nil
	}
}

// SendNow is Send for an agent that is idle already. It types nothing if check objects to the pane as it is at the last moment.
func (t Target) SendNow(ctx context.Context, text string, check func(core.Pane) error) (turn int, err error) {
	lock, err := t.lock(ctx)
	if err != nil {
		return 0, orGone(ctx, err)
	}
	defer lock.Close()
	before, err := t.emptyBox(ctx)
	if err == nil {
		err = check(before.Pane)
	}
	agent := t.Agents.Of(before.Pane)
	if err == nil {
		text, err = Prepare(agent, text)
	}
	if err != nil {
		return 0, orGone(ctx, err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), showsIn+2*takesIn)
	defer cancel()
	if err := t.paste(ctx, before.State(), text); err != nil {
		return 0, err
	}
	if turn, err = t.submit(ctx, before, agent.Typing, text); err != nil {
		return 0, fmt.Errorf("%w: %v", ErrUnconfirmed, err) //nolint:errorlint // the cause must not be taken for a refusal
	}
	return turn, nil
}

// box returns the text in the input box of an agent that can take a prompt, or says why it cannot.
func (t Target) box(seen capture) (string, error) {
	read := t.Agents.Of(seen.Pane).Typing.Box
	switch err := t.unreachable(seen); {
	case err != nil:
		return "", err
	case seen.State() == core.Working:
		return "", errBusy
	case !seen.TakesPrompt():
		return "", ErrDialog
	case read == nil || seen.Reporter != core.FromAgent || seen.Headless:
		return "", errors.New("the agent has no input box that agent-state can read")
	}
	return read(core.Capture{Text: seen.screen, CursorX: seen.CursorX, CursorY: seen.CursorY, CursorShown: seen.CursorShown})
}

// emptyBox looks until the box has been empty twice in a row, since an agent that has just become idle may still be drawing.
func (t Target) emptyBox(ctx context.Context) (capture, error) {
	for held, deadline := false, time.Now().Add(reactsIn); ; time.Sleep(pollEvery) {
		seen, err := t.capture(ctx)
		if err != nil {
			return seen, err
		}
		text, err := t.box(seen)
		if err == nil && text != "" {
			err = errors.New("its input box holds a draft")
		}
		if err == nil && held || err != nil && (!seen.TakesPrompt() || time.Now().After(deadline)) {
			return seen, err
		}
		held = err == nil
	}
}

// submit presses Enter once the box has shown the text for a while, and waits for the agent's own sign that a turn began.
func (t Target) submit(ctx context.Context, before capture, typing core.Typing, text string) (turn int, err error) {
	pasted := plain(text)
	pressed, pressedAt := false, "" // pressedAt is the box at that time
	var showing, taken core.Debounce
	for deadline := time.Now().Add(showsIn); time.Now().Before(deadline); time.Sleep(pollEvery) {
		seen, err := t.capture(ctx)
		if err != nil {
			return 0, err
		}
		box, unfit := t.box(seen)
		now, shown := core.At(time.Now()), unfit == nil && shows(box, pasted)
		// A new, empty row shows that Enter was taken for a line break.
		due := shown && (!pressed || box != pressedAt && strings.HasSuffix(box, "\n"))
		commandLeft := pressed && !shown && slashCommand.Match(text)
		early, starting := showing.Pending(due, typing.EnterDelay+pollEvery, now), taken.Pending(commandLeft, commandStartsIn, now)
		switch {
		case pressed && seen.Turn > before.Turn:
			return before.Turn + 1, nil
		case commandLeft && strings.Count(seen.screen, "Unknown command") > strings.Count(before.screen, "Unknown command"):
			return 0, errors.New("the agent does not know that command")
		case commandLeft && !starting:
			return 0, nil
		case !commandLeft && seen.Owner != before.Owner:
			return 0, ErrGone
		case due && !early:
			if err := t.pressIn(ctx, seen.State(), "Enter"); err != nil {
				return 0, err
			}
			before.Turn = seen.Turn // the agent may have had a turn of its own since the paste
			pressed, pressedAt, showing, deadline = true, box, core.Debounce{}, time.Now().Add(takesIn)
		}
	}
	if !pressed {
		return 0, errors.New("the input box did not show it, so Enter was not pressed")
	}
	return 0, errors.New("no turn began after Enter")
}
