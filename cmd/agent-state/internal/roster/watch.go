package roster

import (
	"context"
	"io"
	"maps"
	"slices"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/stream"
)

// watched is a line of watch, which is a promise as Listed is.
type watched struct {
	// Change is the number of the server's latest change at the time. Numbers can be skipped, and lines can share one.
	Change int `json:"change"`
	Listed
	// Before is the agent's fields in its previous line, or null in its first.
	Before *Listed `json:"before"`
}

// watcher prints what differs from the lines that it has printed.
type watcher struct {
	out     io.Writer
	printed map[string]Listed // by pane id
}

// Watch writes a line of JSON for each agent, and then for each change that shows in one. Its error says why it has ended.
func (r Roster) Watch(ctx context.Context, out io.Writer) error {
	w := watcher{out: out, printed: map[string]Listed{}}
	for list, err := range stream.Follow(ctx, r.Server) {
		if err == nil {
			err = w.take(r.With(list), list.Changed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take prints the pane that has changed, or if that is "", every pane that is not as it was last printed.
func (w watcher) take(r Roster, changed string) error {
	ids := []string{changed}
	if changed == "" {
		ids = slices.Sorted(maps.Keys(w.printed))
		for _, pane := range r.Agents {
			if !slices.Contains(ids, pane.ID) {
				ids = append(ids, pane.ID)
			}
		}
	}
	agents := slices.DeleteFunc(slices.Clone(r.Agents), func(pane core.Pane) bool { return !slices.Contains(ids, pane.ID) })
	details := r.Details(agents)
	for _, id := range ids {
		line := watched{Change: r.Number}
		before, shown := w.printed[id]
		if shown {
			line.Before = &before
		}
		if i := slices.IndexFunc(agents, func(pane core.Pane) bool { return pane.ID == id }); i >= 0 {
			line.Listed = List(agents[i], details[id])
			progressed := before
			progressed.ProgressAt = line.ProgressAt
			if line.Listed == progressed { // a report that repeats the state is no change
				continue
			}
			w.printed[id] = line.Listed
		} else if shown {
			line.Listed = before
			line.State, line.Since = string(core.StatusGone), r.App.Now().Unix()
			line.Message, line.Unseen = "", false
			delete(w.printed, id)
		}
		if line.Listed != before {
			if err := format.JSON(w.out, line); err != nil {
				return err
			}
		}
	}
	return nil
}
