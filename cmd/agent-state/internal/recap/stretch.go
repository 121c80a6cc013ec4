// Package recap tells from the history how agents waited, and what they did.
package recap

import (
	"cmp"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/history"
)

// Past is what a recap is made from.
type Past struct {
	// Entries are the whole history, in the order in which it happened. Their times can go back, as a clock can.
	Entries []history.Entry
	// Server and Agents are what runs now, if anything does.
	Server int
	Agents []core.Pane
	// From and Now bound the recap.
	From, Now time.Time
	// Period is the time between them, as the person wrote it.
	Period string
	// Recording is the history setting.
	Recording bool
	// Home is the folder that is shown as ~.
	Home string
}

// header begins each JSON form. Those are a promise: fields may be added, but none may change. Their times are in seconds.
type header struct {
	// Version is the form's version, which is 1.
	Version int `json:"version"`
	// From is the start of the period, in Unix seconds.
	From int64 `json:"from"`
	// To is its end.
	To int64 `json:"to"`
	// Recording is the history setting.
	Recording bool `json:"recording"`
}

func (p Past) header() header { return header{1, p.From.Unix(), p.Now.Unix(), p.Recording} }

type paneKey struct {
	server int
	pane   string
}

// stretch is a time for which an agent kept one status.
type stretch struct {
	// Entry is the change that began it.
	history.Entry
	end int64
	// order is the place of that change in the history.
	order int
	// open means that it still lasts. One that is lost ended with its pane or server, and nobody knows when.
	open, lost bool
	// marked means that the pane still shows the mark of a failure.
	marked bool
}

func (s stretch) key() paneKey { return paneKey{s.Server, s.Pane} }

// stretches returns those of the whole history, each pane's in their order.
func (p Past) stretches() []stretch {
	var all []stretch
	latest := map[paneKey]int{}
	for order, entry := range slices.Concat(p.Entries, p.unrecorded()) {
		key := paneKey{entry.Server, entry.Pane}
		if i, ok := latest[key]; ok && all[i].State == entry.Was && all[i].At == entry.Since {
			all[i].end, all[i].lost = entry.At, false
		} else if entry.Since != 0 && entry.Was != core.StatusIdle { // its beginning is not in the history
			begun := entry
			begun.At, begun.State, begun.Was, begun.Message = entry.Since, entry.Was, "", ""
			begun.Outcome, begun.Answer, begun.ResetsAt = "", "", 0
			all = append(all, stretch{Entry: begun, end: entry.At, order: order})
		}
		latest[key], all = len(all), append(all, stretch{Entry: entry, end: entry.At, order: order, lost: true})
	}
	for _, pane := range p.Agents {
		i, ok := latest[paneKey{p.Server, pane.ID}]
		if !ok {
			continue
		}
		s, changed := &all[i], pane.Changed.Time().UnixMilli()
		if s.State == pane.Status() && (s.At == changed || s.Was == core.StatusUnseen && s.Since == changed) {
			s.end, s.open, s.lost, s.marked = p.Now.UnixMilli(), true, false, pane.Failure()
			s.Name, s.Message, s.ResetsAt = pane.Name(), pane.Message, pane.ResetsAt
			if pane.Conversation.ID == s.Session || s.Session == "" { // a title can come after the last line
				s.Task = cmp.Or(pane.Conversation.Task(), s.Task)
			}
		}
	}
	return all
}

// covers reports whether a stretch reaches into the recap's time.
func (p Past) covers(s stretch) bool { return s.end >= p.From.UnixMilli() }

// length returns how much of a stretch lies in the recap's time. A clock that was set back gives none.
func (p Past) length(s stretch) time.Duration {
	return time.Duration(max(0, min(s.end, p.Now.UnixMilli())-max(s.At, p.From.UnixMilli()))) * time.Millisecond
}
