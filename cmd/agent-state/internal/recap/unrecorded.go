package recap

import (
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/history"
)

// unrecorded returns an entry for each agent that works or waits now, and whose line for that is not in the history,
// as after a full disk. Without it, a digest would say that nobody waits.
func (p Past) unrecorded() []history.Entry {
	if !p.Recording {
		return nil
	}
	latest := map[string]history.Entry{}
	for _, entry := range p.Entries {
		if entry.Server == p.Server {
			latest[entry.Pane] = entry
		}
	}
	var entries []history.Entry
	for _, pane := range p.Agents {
		at := pane.Changed.Time().UnixMilli()
		before, known := latest[pane.ID]
		busy := pane.Status().Waits() || pane.Status() == core.StatusWorking
		if !busy || before.At >= at {
			continue
		}
		entry := history.Entry{
			At: at, State: pane.Status(), Was: core.StatusGone, Server: p.Server, Pane: pane.ID,
			Agent: pane.Agent, Dir: pane.Dir, Session: pane.Conversation.ID, Outcome: pane.Outcome, Answer: pane.Answer,
		}
		if known && before.Agent == pane.Agent {
			entry.Was = before.State
		}
		entries = append(entries, entry)
	}
	return entries
}
