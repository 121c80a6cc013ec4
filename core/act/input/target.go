package input

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/report"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/keep/history"
	"tmux-agent-state/core/keep/requests"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/tmux"
)

// Target is an agent's pane in tmux. It is a Screen.
type Target struct {
	Server tmux.Server
	ID     string
	Agents core.Registry
	// Command lets a prompt be a slash command with arguments.
	Command bool
	// Guard, if set, can object to a pane just before a prompt is typed into it.
	Guard func(core.Pane) error
	// From says where answers come from, such as "reply". With History, each is added to the history.
	From    string
	History bool
	// midTurn lets a prompt be typed while the agent works.
	midTurn bool
}

// obstacle is a format that says why a key would not reach just the program in a pane, or is empty.
const obstacle = "#{?pane_in_mode,the pane is in copy mode or a menu," +
	"#{?pane_input_off,the pane's input is off," +
	"#{?#{&&:#{pane_synchronized},#{!=:#{window_panes},1}},synchronize-panes would send the key to other panes too,}}}"

// stateChanged is why nothing is typed into an agent that is no longer as it was seen.
const stateChanged = "the agent's state has changed"

type captureRow struct {
	Shown       string `tmux:"@agent_listed"`
	CursorX     int    `tmux:"cursor_x"`
	CursorY     int    `tmux:"cursor_y"`
	CursorShown bool   `tmux:"cursor_flag"`
}

func (t Target) typist() typist {
	return typist{Screen: t, Records: t, agents: t.Agents, command: t.Command, midTurn: t.midTurn}
}

// Capture reads the pane, its screen with colours, and its process.
func (t Target) Capture(ctx context.Context) (Sight, error) {
	snapshot, err := store.Read(ctx, t.Server, t.ID, tmux.Print[captureRow](t.ID), tmux.Command{"capture-pane", "-p", "-e", "-t", t.ID})
	if err != nil {
		return Sight{}, err
	}
	pane, _ := snapshot.Pane(t.ID)
	row := tmux.Row[captureRow](snapshot.Printed)
	screen := core.Capture{Text: tmux.AfterRows(snapshot.Printed), CursorX: row.CursorX, CursorY: row.CursorY, CursorShown: row.CursorShown}
	_, _, inNeovim := proc.Neovim(pane)
	seen := Sight{Pane: pane, Screen: screen, Process: proc.OwnerStatus(pane), InNeovim: inNeovim, Getenv: proc.Env(pane.Owner.PID)}
	if shown := strings.Fields(row.Shown); len(shown) > 0 && shown[0] == pane.Dialog.String() {
		seen.ShownTo = shown[1:]
	}
	return seen, nil
}

// Press sends a key, by its name in tmux.
func (t Target) Press(ctx context.Context, seen Sight, key string) error {
	return t.guarded(ctx, seen, "", nil, tmux.Command{"send-keys", "-t", t.ID, key})
}

// Paste pastes text as a terminal would. Its buffer has a name, so that it pushes out none of the user's.
func (t Target) Paste(ctx context.Context, seen Sight, text string) error {
	buffer := "agent-state-" + tmux.Nonce + t.ID
	load := []tmux.Command{{"load-buffer", "-b", buffer, "-"}}
	err := t.guarded(ctx, seen, text, load, tmux.Command{"paste-buffer", "-dp", "-b", buffer, "-t", t.ID})
	if err != nil {
		_ = t.Server.Exec(ctx, tmux.Command{"delete-buffer", "-b", buffer})
	}
	return err
}

// guarded runs the first commands, and then the one that types, if in that same step there is no obstacle and the state is as seen.
func (t Target) guarded(ctx context.Context, seen Sight, stdin string, first []tmux.Command, types tmux.Command) error {
	unchanged := "#{==:#{@agent_state}/#{@agent_dialog}," + seen.State().String() + "/" + seen.OpenDialog().String() + "}"
	if t.midTurn { // the state follows a new dialog only after a moment, but the cursor leaves the box as it is drawn
		unchanged = "#{&&:" + unchanged + "," + cursorIsAsIn(seen.Screen) + "}"
	}
	why := "#{?" + obstacle + "," + obstacle + ",#{?" + unchanged + ",," + stateChanged + "}}"
	commands := append(first, tmux.Command{"display-message", "-p", "-t", t.ID, why}, tmux.Require(t.ID, "#{==:"+why+",}"), types)
	printed, err := t.Server.RunWith(ctx, stdin, commands...)
	if reason, _, _ := strings.Cut(printed, "\n"); reason != "" {
		return errors.New(reason)
	}
	return err
}

// cursorIsAsIn returns the condition that the cursor is as a screen has it.
func cursorIsAsIn(screen core.Capture) string {
	shown := 0
	if screen.CursorShown {
		shown = 1
	}
	return fmt.Sprintf("#{==:#{cursor_x}/#{cursor_y}/#{cursor_flag},%d/%d/%d}", screen.CursorX, screen.CursorY, shown)
}

// isStale reports whether nothing was typed because the pane was no longer as it had been seen.
func isStale(err error) bool { return err != nil && err.Error() == stateChanged }

// Amend is as in Records.
func (t Target) Amend(ctx context.Context, seen Sight, change func(core.Record, core.UnixMicro) core.Record) error {
	return report.Change(ctx, t.Server, store.Request{Target: t.ID}, func(pane core.Pane, moment state.Moment) core.Record {
		if pane.Dialog != seen.Dialog || !pane.Phase.HasDialog() {
			return pane.Record
		}
		return change(pane.Record, moment.Now)
	})
}

// Payloads is as in Records.
func (t Target) Payloads(seen Sight) []string { return requests.Read(t.Server, seen.Record) }

// NoteShown notes that a prompt has been printed to a caller. tmux adds to the list, so that two callers cannot race.
func (t Target) NoteShown(ctx context.Context, prompt Prompt, caller Caller) error {
	if slices.Contains(prompt.ShownTo, caller.Session) {
		return nil
	}
	id, list := prompt.ID(), "#{"+store.ShownOption+"}"
	kept := "#{?#{m:" + id + " *," + list + "}," + list + "," + id + "}"
	return t.Server.Exec(ctx, tmux.Command{"set-option", "-pF", "-t", t.ID, store.ShownOption, kept + " " + caller.Session})
}

// noteAnswer adds an answer that was taken to the history.
func (t Target) noteAnswer(shown Prompt, numbers ...int) {
	if t.History {
		history.AddAnswer(t.Server.PID, shown.Pane, t.From, shown.Options[numbers[0]-1].Kind, numbers, core.At(time.Now()))
	}
}

// lock makes those who type into one pane take turns: of two at once, the second's key would land on whatever follows.
func (t Target) lock(ctx context.Context) (*os.File, error) {
	lock, err := rundir.Lock(ctx, t.Server, t.ID)
	if err != nil {
		return nil, fmt.Errorf("wait for another program that types into the pane: %w", err)
	}
	return lock, nil
}
