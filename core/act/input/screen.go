// Package input types into an agent from outside its pane. When in doubt it types nothing.
// Its rules are those of typist, which sees only a Screen. Target gives it a real pane.
package input

import (
	"context"
	"errors"
	"time"

	"tmux-agent-state/core"
)

const (
	pollEvery = 30 * time.Millisecond
	// reactsIn is how long an agent may take to show that it has heard a key.
	reactsIn = 3 * time.Second
)

// Screen is an agent's pane, as typing needs it.
type Screen interface {
	Capture(context.Context) (Sight, error)
	// Press and Paste do nothing if the agent no longer has the state and the dialog of seen, or if the keys would go elsewhere.
	Press(ctx context.Context, seen Sight, key string) error
	Paste(ctx context.Context, seen Sight, text string) error
}

// Records is what answering a dialog needs beside the screen.
type Records interface {
	// Amend changes the pane's record, if that still has the dialog of seen.
	Amend(ctx context.Context, seen Sight, change func(core.Record, core.UnixMicro) core.Record) error
	// Payloads are the agent's own accounts of the dialogs that may be open.
	Payloads(seen Sight) []string
}

// Sight is a pane and its screen at one moment.
type Sight struct {
	core.Pane
	Screen core.Capture
	// Process is the condition of the agent's process, and InNeovim says that it runs in that editor's terminal.
	Process  core.ProcessStatus
	InNeovim bool
	// Getenv reads that process's environment.
	Getenv core.Getenv
	// ShownTo are the process sessions to which the open dialog has been printed.
	ShownTo []string
}

// typist types into one agent. Its caller holds the pane's lock.
type typist struct {
	Screen
	Records
	agents core.Registry
	// command and midTurn are as in Target.
	command, midTurn bool
}

var errNotInTime = errors.New("the agent did not react in time")

// poll looks at the screen until done says so or fails. After the limit, the error is errNotInTime. It returns the last sight.
func (t typist) poll(ctx context.Context, limit time.Duration, done func(Sight) (bool, error)) (Sight, error) {
	deadline := time.Now().Add(limit)
	for {
		seen, err := t.Capture(ctx)
		if err != nil {
			return seen, err
		}
		finished, err := done(seen)
		switch {
		case finished || err != nil:
			return seen, err
		case time.Now().After(deadline):
			return seen, errNotInTime
		}
		time.Sleep(pollEvery)
	}
}

// once makes a condition for poll.
func once(holds func(Sight) bool) func(Sight) (bool, error) {
	return func(seen Sight) (bool, error) { return holds(seen), nil }
}

// twice makes a condition for poll that must hold at two looks in a row, since one may see a half-drawn frame.
func twice(holds func(Sight) bool) func(Sight) (bool, error) {
	held := false
	return func(seen Sight) (bool, error) {
		before := held
		held = holds(seen)
		return before && held, nil
	}
}

// unreachable says why no key would reach a pane's agent.
func (t typist) unreachable(seen Sight) error {
	isWhole := t.agents.Of(seen.Pane).IsWhole
	switch {
	case seen.Process == core.Suspended:
		return errors.New("the agent is suspended")
	case seen.Process == core.Dead || seen.State() == core.None || seen.Dead:
		return ErrGone
	case seen.InNeovim:
		return errors.New("the agent runs inside Neovim, which would get the keys")
	case seen.Reporter == core.FromRelay:
		return errors.New("the agent runs in a tmux inside the pane, which may be showing another window")
	case seen.Remote() && (isWhole == nil || !isWhole(seen.Screen.Text)): // no process tells that it has died
		return errors.New("neither its input box nor a dialog is whole on the screen, so the keys might go to a shell")
	}
	return nil
}
