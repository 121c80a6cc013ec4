package input

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"tmux-agent-state/core"
)

const (
	// drawnIn is how long after a hook has told of a dialog the agent may take to draw it.
	drawnIn = 2 * time.Second
	// excerptLength is how many letters of a prompt are looked for on the screen. A queue may cut the rest off.
	excerptLength = 12
)

var (
	errCommandMidTurn    = errors.New("a slash command is not queued, and might act on the running turn; send it without --now")
	errDialogDue         = errors.New("the agent is about to open a dialog")
	errDialogBeforeEnter = errors.New("a dialog opened after the paste, so Enter was not pressed, and the text may be left in the input box")
	errDialogAfterEnter  = errors.New("a dialog opened right after Enter, and hides the input box")
)

// joins reports whether a prompt would be typed into a running turn.
func (t typist) joins(seen Sight) bool { return t.midTurn && seen.Phase == core.PhaseWorking }

// unfitToJoin says why no key may go to an agent that works. Its hook and its screen tell of a dialog sooner than its state.
func (t typist) unfitToJoin(seen Sight) error {
	agent := t.agents.Of(seen.Pane)
	if !agent.Typing.Queues {
		return fmt.Errorf("agent-state does not know what %s does with a prompt during a turn; send it without --now, or interrupt first", seen.Who())
	}
	if seen.Report.State == core.Blocked && seen.Report.At.Within(drawnIn, core.At(time.Now())) {
		return errDialogDue
	}
	if agent.Dialog != nil {
		if _, open := agent.Dialog(seen.Screen.Text); open {
			return ErrDialog
		}
	}
	return nil
}

// afresh repeats a look and the typing that follows it, for as long as tmux types nothing because the pane has changed
// in between. That is usual during a turn, when the agent keeps drawing.
func (t typist) afresh(lookAndType func() (turn int, err error)) (int, error) {
	for deadline := time.Now().Add(showsIn); ; {
		turn, err := lookAndType()
		if !t.midTurn || !isStale(err) || time.Now().After(deadline) {
			return turn, err
		}
	}
}

// isQueued looks for a sign that an agent whose box has emptied has kept the text: it shows it, or has told of something new.
func isQueued(entered, seen Sight, ours pasted) bool {
	all, screen := []rune(ours.letters), letters(colours().ReplaceAllString(seen.Screen.Text, ""))
	length := min(excerptLength, len(all))
	shows := strings.Contains(screen, string(all[:length])) || strings.Contains(screen, string(all[len(all)-length:]))
	return shows || ours.folded.Match(seen.Screen.Text) || seen.Turn > entered.Turn || seen.Report.At > entered.Report.At
}

var colours = core.NewPattern(`\x1b\[[0-9;:]*m`)
