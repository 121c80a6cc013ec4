package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
)

// opensIn is how long a new dialog may take to be drawn and to listen: an agent may ignore the first keys, in case they were meant for its box.
const opensIn = 800 * time.Millisecond

// Why an answer is not sent.
var (
	ErrChanged  = errors.New("the dialog has changed since it was shown, or has been answered")
	ErrUnseen   = errors.New("this dialog had not been shown to you")
	ErrNotWhole = errors.New("agent-state cannot be sure that this is the whole request, so it can only be denied from here")
)

var errNoDialog = errors.New("shows no dialog that agent-state recognises")

// Prompt is a dialog that is open in a pane.
type Prompt struct {
	core.Dialog
	Sight
	// Request is the text to read before answering, and safe to show. It is all that is asked only if Whole is true.
	Request string
}

// ID returns the dialog's id.
func (p Prompt) ID() string { return p.Pane.Dialog.String() }

// Dialog returns the dialog that a pane's agent waits on, or says why there is none to answer.
func (t Target) Dialog(ctx context.Context) (Prompt, error) { return t.typist().dialog(ctx) }

// dialog waits until the dialog has had its id for a moment, and that id is tied to what the screen shows.
func (t typist) dialog(ctx context.Context) (prompt Prompt, err error) {
	_, err = t.poll(ctx, reactsIn, func(seen Sight) (bool, error) {
		prompt, err = t.read(seen)
		opened := core.UnixMicro(seen.OpenDialog())
		switch {
		case opened.Within(opensIn, core.At(time.Now())):
			time.Sleep(opensIn - time.Since(opened.Time()))
			return false, nil
		case err != nil || seen.DialogSum == prompt.Sum():
			return true, err
		}
		return false, t.Amend(ctx, seen, func(record core.Record, now core.UnixMicro) core.Record {
			return state.SeeDialog(record, prompt.Dialog, now)
		})
	})
	if errors.Is(err, errNotInTime) {
		err = fmt.Errorf("the dialog of %s keeps changing", prompt.Name())
	}
	if err != nil {
		return prompt, err
	}
	return t.withRequest(prompt), nil
}

// withRequest prefers the agent's own account of a request, if the screen agrees with it.
func (t typist) withRequest(prompt Prompt) Prompt {
	var told []string
	if render := t.agents.Of(prompt.Pane).Request; render != nil && len(prompt.Excerpt) > 0 {
		for _, payload := range t.Payloads(prompt.Sight) {
			told = append(told, render(payload))
		}
	}
	lines := prompt.Text
	if request, found := prompt.Pick(told); found {
		repeats := func(note string) bool { return strings.Contains(request, note) }
		lines, prompt.Whole = append([]string{request, ""}, slices.DeleteFunc(slices.Clone(prompt.Notes), repeats)...), true
	}
	prompt.Request = core.Visible(strings.TrimRight(strings.Join(lines, "\n"), "\n"))
	return prompt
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
		return prompt, fmt.Errorf("%s %w", seen.Name(), errNoDialog)
	}
	return prompt, nil
}

// Summary says in one line what is asked. A hook's words come first, since the screen may have cut them.
func (p Prompt) Summary() string { return cmp.Or(p.Message, p.Subject) }

// Labels returns the options by number, in the agent's own words and at their full length.
func (p Prompt) Labels() (labels []string) {
	for i, option := range p.Options {
		label := core.Visible(option.Label)
		if option.Kind == core.Check && option.Checked {
			label = "[x] " + label
		} else if option.Kind == core.Check {
			label = "[ ] " + label
		}
		switch {
		case option.Field:
			label += "  (takes text)"
		case len(option.Keys) == 0:
			label += "  (only in the pane)"
		case option.Kind == core.Always:
			label += "  (grants more than this request)"
		}
		labels = append(labels, fmt.Sprintf("%d. %s", i+1, label))
	}
	return labels
}

// Caller is whoever answers from a command line.
type Caller struct {
	// Session is its process session, and Dialog the id that it has named, if any.
	Session, Dialog string
}

// ThisCaller returns the Caller that this process is. A terminal's shell and all that it starts share a session.
func ThisCaller() Caller {
	session, _ := unix.Getsid(0)
	return Caller{Session: strconv.Itoa(session)}
}

// Allows returns why a caller may not choose these options, counted from 1, or nil. A denial needs no reading.
func (p Prompt) Allows(caller Caller, numbers []int) error {
	if caller.Dialog != "" && caller.Dialog != p.ID() {
		return ErrChanged
	}
	if err := p.offers(numbers); err != nil {
		return err
	}
	if caller.Dialog == "" && !p.denies(numbers) && !slices.Contains(p.ShownTo, caller.Session) {
		return ErrUnseen
	}
	return nil
}

func (p Prompt) denies(numbers []int) bool { return p.Options[numbers[0]-1].Kind == core.Deny }

// offers returns why nobody may choose these options, or nil.
func (p Prompt) offers(numbers []int) error {
	if len(numbers) == 0 {
		return errors.New("no option was given")
	}
	for _, number := range numbers {
		switch {
		case number < 1 || number > len(p.Options):
			return fmt.Errorf("the dialog has no option %d, only 1 to %d", number, len(p.Options))
		case len(numbers) > 1 && p.Options[number-1].Kind != core.Check:
			return fmt.Errorf("option %d is no box to tick, so it cannot go with another", number)
		}
	}
	if !p.Whole && !p.denies(numbers) {
		return ErrNotWhole
	}
	return nil
}

func (p Prompt) same(other Prompt) bool {
	return p.Owner == other.Owner && p.ID() == other.ID() && p.Same(other.Dialog)
}
