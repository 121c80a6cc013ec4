package roster

import (
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/lang"
	"tmux-agent-state/core/saved"
)

// listedEnded is an agent that has ended, in the JSON form. It is a promise, as listed is.
type listedEnded struct {
	Agent     string `json:"agent"`
	Name      string `json:"name"`
	Reason    string `json:"reason"`
	Session   string `json:"session"`
	Directory string `json:"directory"`
	Task      string `json:"task"`
	SessionID string `json:"session_id"`
}

// listEnded returns nil, and so no field, only if nobody has asked for them.
func (r Roster) listEnded() (all []listedEnded) {
	if r.Ended != nil {
		all = []listedEnded{}
	}
	for _, agent := range r.Ended {
		all = append(all, listedEnded{agent.Agent, agent.Name(), reason(agent), agent.Session, agent.Dir, agent.Task, agent.SessionID})
	}
	return all
}

func reason(agent saved.Agent) string {
	if agent.Crashed {
		return "crashed"
	}
	return "lost"
}

// EndedTable returns a heading and a line for each agent.
func EndedTable(agents []saved.Agent) []string {
	rows := [][]string{lang.Texts("ENDED", "AGENT", "NAME", "SESSION", "DIRECTORY", "TASK")}
	for _, agent := range agents {
		rows = append(rows, []string{
			lang.Text(reason(agent)), core.SanitizeLine(agent.Agent), agent.Name(), core.SanitizeLine(agent.Session),
			format.Path(agent.Dir), format.Cut(core.SanitizeLine(agent.Task), 60),
		})
	}
	return format.Table(rows)
}
