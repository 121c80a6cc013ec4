package input

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/keep/store"
)

const (
	// denialEndsIn is how long a turn may take to show the end that a denial has put to it.
	denialEndsIn = 10 * time.Second
	// startsIn is how long an agent that has been found may take to draw its first input box.
	startsIn = 30 * time.Second
	// glanceEvery is how often an input box is looked at during a turn. A person's words stay there for longer.
	glanceEvery = 100 * time.Millisecond
)

// ErrInterrupted means that the person has stopped the agent since the prompt was meant for it.
var ErrInterrupted = errors.New("the turn that it waited for was interrupted")

// Sent is a prompt that an agent has taken.
type Sent struct {
	Text string
	// Command means that the text runs one of the agent's slash commands.
	Command bool
	// Queued means that it was meant for the queue of an agent that was working.
	Queued bool
	// Turn is the one that it began, or in which it was queued. It is zero for a command that began none.
	Turn core.TurnID
	// Conversation is the id of the one that it was typed into, if that had an id by then.
	Conversation string
	// Typed is just before the paste, and Taken just after the turn was seen to begin.
	Typed, Taken core.UnixMicro
}

// Send waits until the agent is idle, and types a prompt. If the turn that it waits for is interrupted, it types nothing.
// ctx bounds only the waiting: a prompt that has been pasted is seen through.
func (t Target) Send(ctx context.Context, text string) (Sent, error) { return t.queue(ctx, text, 0) }

// SendBusy hands a prompt to the queue of an agent that works. For any other agent it is Send.
func (t Target) SendBusy(ctx context.Context, text string) (Sent, error) {
	t.midTurn = true
	return t.Send(ctx, text)
}

// sendAfter is Send for the words that go with an option. A denial may itself end the turn as an interrupt does.
func (t Target) sendAfter(ctx context.Context, chosen core.OptionKind, text string) (Sent, error) {
	if chosen == core.Allow || chosen == core.Always {
		return t.Send(ctx, text)
	}
	return t.queue(ctx, text, core.At(time.Now().Add(denialEndsIn)))
}

// queue is Send that takes no notice of an interrupt before a time.
func (t Target) queue(ctx context.Context, text string, heedFrom core.UnixMicro) (Sent, error) {
	first, err := t.Capture(ctx)
	if err != nil {
		return Sent{}, orGone(ctx, err)
	}
	prepared, err := prepare(t.Agents.Of(first.Pane), text, t.Command)
	if err != nil && first.State() != core.None {
		return Sent{}, cmp.Or(t.typist().unreachable(first), err)
	}
	sent := Sent{Text: prepared, Command: slashCommand.Match(prepared)}
	check := func(now core.Pane) error {
		sent.Conversation, sent.Typed = now.Conversation.ID, core.At(time.Now())
		sent.Queued = now.Phase == core.PhaseWorking
		if err := stillMeant(first.Record, now.Record, heedFrom); err != nil || t.Guard == nil {
			return err
		}
		return t.Guard(now)
	}
	for busy := first.State() == core.Working && !t.typist().joins(first); ; busy = true {
		if busy {
			ended, err := t.Wait(ctx)
			if err := cmp.Or(err, check(ended)); err != nil {
				return Sent{}, err
			}
		}
		turn, err := t.SendNow(ctx, text, check)
		if errors.Is(err, errBusy) {
			continue
		}
		if err != nil {
			return Sent{}, err
		}
		sent.Taken = core.At(time.Now())
		if turn > 0 {
			sent.Turn = core.TurnID{Launch: first.Owner, Number: turn}
		}
		if first.Auto { // this is a word from the person, so the count starts afresh
			_ = t.Server.Exec(ctx, store.SetAutoState(t.ID, core.AutoState{}))
		}
		return sent, nil
	}
}

// stillMeant says why a prompt that was meant for an agent as it first stood is not for the agent as it stands now.
func stillMeant(first, now core.Record, heedFrom core.UnixMicro) error {
	waitedFor := first.Phase.InTurn() || now.Turn > first.Turn
	switch {
	case now.Owner != first.Owner:
		return ErrGone
	case waitedFor && now.Outcome == core.Interrupted && now.Changed >= heedFrom:
		return ErrInterrupted
	}
	return nil
}

// AwaitStart gives an agent that has just been found the time to show its input box or its first question.
func (t Target) AwaitStart(ctx context.Context) error { return t.typist().awaitStart(ctx) }

func (t typist) awaitStart(ctx context.Context) error {
	var showing core.Debounce
	_, err := t.poll(ctx, startsIn, twice(func(seen Sight) bool {
		now := core.At(time.Now())
		_, unfit := t.box(seen)
		// Some agents draw their box, and then put their question over it. No hook runs before that.
		mayAsk := t.agents.Of(seen.Pane).StartQuestion != nil && !seen.Reported()
		tooNew := showing.Pending(unfit == nil, timing.QuestionFollows, now) && mayAsk
		fresh := seen.Turn == 0 && seen.Changed.Within(startsIn, now)
		return unfit == nil && !tooNew || !fresh || !seen.TakesPrompt() && seen.Phase != core.PhaseStarting || seen.Reporter != core.FromAgent
	}))
	if errors.Is(err, errNotInTime) { // Send says what is wrong
		return nil
	}
	return orGone(ctx, err)
}

// SeesTyping watches the input box during a turn, and reports whether somebody has put words there.
// It ends with ctx, or once the pane is one of which it is needless to know that.
func (t Target) SeesTyping(ctx context.Context, needless func(core.Pane) bool) bool {
	emptied := false
	for ; ; time.Sleep(glanceEvery) {
		seen, err := t.Capture(ctx)
		read := t.Agents.Of(seen.Pane).Typing.Box
		if err != nil || read == nil || needless(seen.Pane) {
			return false
		}
		text, unfit := read(seen.Screen)
		switch {
		case unfit != nil:
		case text == "" || t.typist().mayHint(seen):
			emptied = true
		case emptied: // else it is the prompt that began the turn
			return true
		}
	}
}
