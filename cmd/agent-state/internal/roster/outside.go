package roster

import (
	"context"
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/outside"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/stream"
)

// lookOutside reads the agents' files now, and goes on from what the heartbeat has stored.
func (r Roster) lookOutside() *outside.Set {
	var set outside.Set
	set.Restore(r.Background)
	set.AddFolders(r.App.Agents, r.App.Getenv)
	set.Look(r.App.Agents, r.Panes, state.Moment{Now: core.At(r.App.Now()), QuestionIsBlocked: r.App.Config.QuestionIsBlocked})
	return &set
}

// WithOutside returns the roster with the sessions that have no pane, and sees that a heartbeat follows them.
func (r Roster) WithOutside() Roster {
	set := r.lookOutside()
	r.Outside = r.Numbers().On(set.Listed())
	call := stream.Call{}
	for _, folder := range set.Folders() {
		if set.String() != r.Background {
			call = stream.Call{Kind: stream.Discover, Outside: &core.OutsideNews{Folder: folder}}
		}
		_ = stream.Send(r.Server, call) // the list is true without it
	}
	return r
}

// Joined returns the roster with those sessions among the Agents, for a caller that types into none and sets no option.
func (r Roster) Joined() Roster {
	r.Agents = core.Ranked(slices.Concat(r.Panes, r.Outside))
	return r
}

// AttachCommand returns the command that opens a session with no pane, or nil if that has ended.
func (r Roster) AttachCommand(ctx context.Context, session core.Pane) ([]string, error) {
	var err error
	r.Background, err = r.Server.Option(ctx, store.OutsideOption) // the session may be newer than the roster
	return r.lookOutside().Attach(session.ID), err
}

// Place returns where an agent is.
func Place(pane core.Pane) string {
	if pane.Outside() {
		return lang.Text("background")
	}
	return pane.Place()
}

// listedOutside is a session with no pane, in the JSON form. It is a promise, as Listed is.
type listedOutside struct {
	// ID is what stands in place of a pane's id, such as claude:d329392f.
	ID string `json:"id"`
	// Number is its number, as in the strip.
	Number int `json:"number"`
	// Agent is the kind of agent, such as claude.
	Agent string `json:"agent"`
	// Name is the agent's name.
	Name string `json:"name"`
	// State is "blocked", "working" or "idle".
	State string `json:"state"`
	// Unseen says whether it has finished or failed, and you have not looked yet.
	Unseen bool `json:"unseen"`
	// Since is when the state began, in Unix seconds.
	Since int64 `json:"since"`
	// Message is what is being asked, or the error.
	Message string `json:"message"`
	// Directory is the session's directory.
	Directory string `json:"directory"`
	// Background is true for a session that its agent runs in the background.
	Background bool `json:"background"`
	core.TurnFields
}

func (r Roster) listOutside() (all []listedOutside) {
	for _, pane := range core.Ranked(r.Outside) {
		all = append(all, listedOutside{
			ID: pane.ID, Number: pane.Number, Agent: pane.Agent, Name: pane.Name(), State: pane.State().String(), Unseen: pane.Unseen,
			Since: pane.Since, Message: pane.Message, Directory: pane.Dir, Background: true, TurnFields: pane.TurnFields(),
		})
	}
	return all
}
