package roster

import (
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/plumbing/lang"
)

// listedEnded is an agent that has ended, in the JSON form. It is a promise, as Listed is.
type listedEnded struct {
	// Agent is the kind of agent, such as claude.
	Agent string `json:"agent"`
	// Name is the agent's name.
	Name string `json:"name"`
	// Reason is "lost", "crashed" or "closed".
	Reason saved.Reason `json:"reason"`
	// Since is when it ended, in Unix seconds.
	Since int64 `json:"since"`
	// Session is the tmux session that it was in.
	Session string `json:"session"`
	// Directory is the folder in which it started.
	Directory string `json:"directory"`
	// Task is what the conversation is about, as one line.
	Task string `json:"task"`
	// SessionID is the agent's own id for the conversation.
	SessionID string `json:"session_id"`
}

// listEnded returns nil, and so no field, only if nobody has asked for them.
func (r Roster) listEnded() (all []listedEnded) {
	if r.Ended != nil {
		all = []listedEnded{}
	}
	for _, agent := range r.Ended {
		all = append(all, listedEnded{
			Agent: agent.Agent, Name: agent.Name(), Reason: agent.Reason, Since: agent.Ended.Time().Unix(),
			Session: agent.Session, Directory: agent.Dir, Task: agent.Task, SessionID: agent.SessionID,
		})
	}
	return all
}

// EndedTable returns a heading and a line for each agent.
func (r Roster) EndedTable(agents []saved.Agent) []string {
	now := r.App.Now()
	rows := [][]string{lang.Texts("ENDED", "AGO", "AGENT", "NAME", "SESSION", "DIRECTORY", "TASK", "SESSION ID")}
	for _, agent := range agents {
		rows = append(rows, []string{
			lang.Text(core.SanitizeLine(string(agent.Reason))), format.Span(now.Sub(agent.Ended.Time())),
			core.SanitizeLine(agent.Agent), agent.Name(), core.SanitizeLine(agent.Session),
			r.App.Path(agent.Dir), format.Cut(core.SanitizeLine(agent.Task), 40), core.SanitizeLine(agent.SessionID),
		})
	}
	return format.Table(rows)
}
