package channel

import (
	"encoding/json"
	"math"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/observe/git"
)

// message is what the webhook and the command get. Its fields are a promise: see docs/alerts.md.
type message struct {
	Kind   alert.Kind `json:"kind"`
	Title  string     `json:"title"`
	Body   string     `json:"body"`
	Agents []agent    `json:"agents"`
}

type agent struct {
	Agent       string `json:"agent"`
	Label       string `json:"label"`
	State       string `json:"state"`
	Message     string `json:"message"`
	Since       int64  `json:"since"`
	Pane        string `json:"pane"`
	Session     string `json:"session"`
	Window      string `json:"window"`
	WindowIndex int    `json:"window_index"`
	Name        string `json:"name"`
	Directory   string `json:"directory"`
	Branch      string `json:"branch"`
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
