package channel

import (
	"encoding/json"
	"math"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/observe/git"
)

// message is what the webhook and the command get. Its fields are a promise: see docs/reference/json.md.
type message struct {
	// Kind is "change", "reminder", "summary" (after quiet), "context" (the context window is 90% full), "usage" (90% of a
	// plan's window is used, and agents holds one agent on that plan), "stalled" or "test".
	Kind alert.Kind `json:"kind"`
	// Title is a heading for people. Its wording may change.
	Title string `json:"title"`
	// Body is a text for people. Its wording may change.
	Body string `json:"body"`
	// Agents are all the agents in the alert, the most urgent first.
	Agents []agent `json:"agents"`
}

type agent struct {
	// Agent is the kind of agent, such as claude.
	Agent string `json:"agent"`
	// Label is your name for the pane, or empty.
	Label string `json:"label"`
	// State is "blocked", "working", or "idle" for a turn that has ended. The outcome tells a failure from a finish.
	State string `json:"state"`
	// Message is what the agent asks, or its error: one line of at most 200 characters, perhaps empty. It is the agent's text,
	// so escape it for wherever you put it.
	Message string `json:"message"`
	// Since is when the state began, in Unix seconds.
	Since int64 `json:"since"`
	// Pane is the pane's id, or a background session's, such as claude:d329392f.
	Pane string `json:"pane"`
	// Session is the pane's tmux session. It is empty for a background session.
	Session string `json:"session"`
	// Window is the name of its window.
	Window string `json:"window"`
	// WindowIndex is the number of that window.
	WindowIndex int `json:"window_index"`
	// Name is the agent's name.
	Name string `json:"name"`
	// Directory is the pane's directory.
	Directory string `json:"directory"`
	// Branch is that directory's git branch or, if detached, its commit.
	Branch string `json:"branch"`
	core.TurnFields
}

// asJSON returns an alert as one line. It is in English, since programs read it.
func asJSON(a alert.Alert) []byte {
	a.Lang = nil
	body := message{Kind: a.Kind, Title: a.Title(), Body: a.Body(math.MaxInt)}
	for _, pane := range a.Panes {
		body.Agents = append(body.Agents, agent{
			Agent: core.SanitizeLine(pane.Agent), Label: core.SanitizeLine(pane.Label), State: pane.ListedState().String(), Message: core.SanitizeLine(pane.Message), Since: pane.Since,
			Pane: pane.ID, Session: core.SanitizeLine(pane.Session), Window: core.SanitizeLine(pane.Window), WindowIndex: pane.WindowIndex,
			Name: pane.Name(), Directory: core.StripControls(pane.Dir), Branch: git.Branch(pane.LocalDir()), TurnFields: pane.TurnFields(),
		})
	}
	text, _ := json.Marshal(body)
	return append(text, '\n')
}
