package roster

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
)

// Table returns a heading and a line for each agent. To fit a width other than 0, it drops the details and cuts the message.
func (r Roster) Table(now time.Time, width int) []string {
	details := Details(r.Agents)
	rows := [][]string{{"PANE", "STATE", "FOR", "AGENT", "NAME", "WINDOW", "DIRECTORY", "BRANCH", "MODEL", "CONTEXT", "MESSAGE"}}
	for _, pane := range r.Agents {
		detail := details[pane.ID]
		rows = append(rows, []string{
			pane.ID, string(pane.Status()), Age(pane, now), core.SanitizeLine(pane.Agent), pane.Name(), pane.Place(),
			format.Path(pane.Dir), detail.Branch, detail.Model, detail.Context(), core.SanitizeLine(pane.Message),
		})
	}
	if width == 0 {
		return format.Table(rows)
	}
	return format.Fit(rows, width, "MODEL", "BRANCH", "DIRECTORY", "WINDOW")
}

// OneLine returns the counts and the first agent that waits: "2 blocked, 3 working; api 4m".
func (r Roster) OneLine(now time.Time) string {
	var parts []string
	counts := r.Counts()
	for _, status := range core.Statuses {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status))
		}
	}
	line := strings.Join(parts, ", ")
	if len(r.Agents) > 0 && r.Agents[0].Status().Waits() {
		line += "; " + r.Agents[0].Name() + " " + Age(r.Agents[0], now)
	}
	return line
}

// Counts returns how many agents there are of each status.
func (r Roster) Counts() map[core.Status]int {
	counts := map[core.Status]int{}
	for _, status := range core.Statuses {
		counts[status] = 0
	}
	for _, pane := range r.Agents {
		counts[pane.Status()]++
	}
	return counts
}

// listed is an agent in the JSON form, which is a promise: fields may be added, but none may change.
type listed struct {
	Pane          string `json:"pane"`
	Agent         string `json:"agent"`
	Name          string `json:"name"`
	State         string `json:"state"`
	Unseen        bool   `json:"unseen"`
	Muted         bool   `json:"muted"`
	Since         int64  `json:"since"`
	Message       string `json:"message"`
	Session       string `json:"session"`
	Window        string `json:"window"`
	WindowIndex   int    `json:"window_index"`
	Directory     string `json:"directory"`
	Branch        string `json:"branch"`
	Model         string `json:"model"`
	ContextUsed   int64  `json:"context_used"`
	ContextWindow int64  `json:"context_window"`
}

// WriteJSON writes the counts and the agents as one line of JSON.
func (r Roster) WriteJSON(out io.Writer) error {
	details, agents := Details(r.Agents), []listed{}
	for _, pane := range r.Agents {
		detail := details[pane.ID]
		agents = append(agents, listed{
			Pane: pane.ID, Agent: pane.Agent, Name: pane.Name(), State: pane.State.String(), Unseen: pane.Status() == core.StatusUnseen,
			Muted: pane.Muted, Since: pane.Since, Message: pane.Message, Session: pane.Session, Window: pane.Window, WindowIndex: pane.WindowIndex,
			Directory: pane.Dir, Branch: detail.Branch, Model: detail.Model, ContextUsed: detail.Used, ContextWindow: detail.Window,
		})
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Counts map[core.Status]int `json:"counts"`
		Agents []listed            `json:"agents"`
	}{r.Counts(), agents})
}
