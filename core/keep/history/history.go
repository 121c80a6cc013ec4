// Package history keeps each change of an agent's status, in the format that docs/reference/files.md describes.
package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/git"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/paths"
)

const (
	version = 1
	// maxSize is the size at which the file takes the place of the older one.
	maxSize = 4 << 20
)

// Entry is one line. It holds both ends of the stretch that it closes, so a lost line spoils no other.
type Entry struct {
	Version int         `json:"v"`
	At      int64       `json:"at"` // Unix milliseconds, as is Since
	State   core.Status `json:"state"`
	Was     core.Status `json:"was"`
	Since   int64       `json:"since,omitzero"`
	Server  int         `json:"server"`
	Pane    string      `json:"pane"`
	Agent   string      `json:"agent,omitzero"`
	Name    string      `json:"name,omitzero"`
	Dir     string      `json:"directory,omitzero"`
	Message string      `json:"message,omitzero"`
	// Outcome and Answer are only on the line that ends a turn.
	Outcome  core.Outcome `json:"outcome,omitzero"`
	Answer   string       `json:"answer,omitzero"`
	ResetsAt int64        `json:"resets_at,omitzero"` // Unix seconds
	Task     string       `json:"task,omitzero"`
	Session  string       `json:"session_id,omitzero"`
	// Repository is on the line that begins a wait, because a worktree may be gone when the line is read.
	Repository string `json:"repository,omitzero"`
}

func location() string { return filepath.Join(paths.State(), "history.jsonl") }

// Add appends the changes that moved an agent's status or ended a turn. It never waits and never fails:
// a full or read-only state folder only loses the lines.
func Add(server int, changes []core.Change, now core.UnixMicro) {
	var lines []byte
	for _, change := range changes {
		if change.After.Status() != change.Before.Status() || endsTurn(change) {
			line, _ := json.Marshal(entry(server, change, now))
			lines = append(append(lines, line...), '\n')
		}
	}
	if len(lines) > 0 {
		_ = disk.Append(location(), lines, maxSize)
	}
}

// AddTyped notes a text that auto-continue or a phone has typed.
func AddTyped(server int, pane core.Pane, from, text string, now core.UnixMicro) {
	addAct(server, pane, from, now, map[string]any{"typed_into": pane.ID, "typed": core.SanitizeLine(text)})
}

// AddAnswer notes which options of a pane's dialog were chosen, and from where.
func AddAnswer(server int, pane core.Pane, from string, kind core.OptionKind, options []int, now core.UnixMicro) {
	addAct(server, pane, from, now, map[string]any{"answered": pane.ID, "dialog": pane.Dialog.String(), "asked": pane.Message, "options": options, "kind": kind})
}

// addAct appends a line about something that we did. It has no "pane", so that no reader takes it for a change of state.
func addAct(server int, pane core.Pane, from string, now core.UnixMicro, fields map[string]any) {
	maps.Copy(fields, map[string]any{"v": version, "at": now.Time().UnixMilli(), "server": server, "agent": pane.Agent, "name": pane.Name(), "from": from})
	line, _ := json.Marshal(fields)
	_ = disk.Append(location(), append(line, '\n'), maxSize)
}

// endsTurn reports whether a change brings an outcome. One failure can follow another while the agent stays idle.
func endsTurn(change core.Change) bool {
	before, after := change.Before, change.After
	again := after.Outcome.IsFailure() && !change.StateChanged()
	return after.Changed != before.Changed && after.Outcome != "" && (after.Outcome != before.Outcome || again)
}

func entry(server int, change core.Change, now core.UnixMicro) Entry {
	before, after := change.Before, change.After
	if change.StateChanged() || after.Changed != before.Changed {
		now = cmp.Or(after.Changed, now) // the next entry's Since will be this
	}
	entry := Entry{
		Version: version, At: now.Time().UnixMilli(), State: after.Status(), Was: before.Status(),
		Server: server, Pane: before.ID, Agent: cmp.Or(after.Agent, before.Agent), Name: before.Name(), Dir: before.Dir, Message: after.Message,
	}
	if before.State() != core.None {
		entry.Since = before.Changed.Time().UnixMilli()
	}
	conversation := after.Conversation
	if after.State() == core.None {
		conversation = cmp.Or(conversation, before.Conversation)
	}
	entry.Task, entry.Session = core.SanitizeLine(conversation.Task()), core.SanitizeLine(conversation.ID)
	if endsTurn(change) {
		entry.Outcome, entry.Answer = after.Outcome, core.SanitizeLine(after.Answer)
	}
	if entry.Outcome != "" || after.State().Active() {
		entry.ResetsAt = after.ResetsAt
	}
	if entry.State.Waits() {
		entry.Repository = git.Repository(before.Dir)
	}
	return entry
}

// Read returns the entries in the order in which they happened, even if the clock was set back.
// It passes over torn lines, those of another version, and those that tell of no status.
func Read() ([]Entry, error) { return read(location()) }

func known(status core.Status) bool {
	return status == core.StatusGone || slices.Contains(core.Statuses, status)
}

func read(path string) ([]Entry, error) {
	var entries []Entry
	for _, path := range []string{path + disk.Older, path} {
		if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(text) {
			var entry Entry
			if json.Unmarshal(line, &entry) == nil && entry.Version == version && known(entry.State) && known(entry.Was) {
				entries = append(entries, entry)
			}
		}
	}
	putInOrder(entries)
	return entries, nil
}
