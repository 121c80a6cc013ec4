package adapters

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

// transcript returns the file that a hook has named, unless the agent has since moved to another conversation.
func (d *described) transcript(pane core.Pane, getenv core.Getenv) string {
	named, id := pane.Usage.Transcript, pane.Conversation.ID
	if d.Transcript.File == "" || id == "" || strings.Contains(named, id) || strings.ContainsAny(id, `/\*?[`) {
		return named
	}
	folder := proc.Path(pane.Owner.PID, d.folder(getenv))
	if found, _ := fs.Glob(os.DirFS(folder), strings.ReplaceAll(d.Transcript.File, "{id}", id)); len(found) > 0 {
		return filepath.Join(folder, found[len(found)-1])
	}
	return ""
}

// message reads a line of a transcript by the first row that fits it and finds text.
func (d *described) message(text string) (core.Message, bool) {
	line := gjson.Parse(text)
	for _, row := range d.Transcript.Lines {
		if !fits(line, row.When, row.Unless) {
			continue
		}
		if said := joined(line, row.Text); said != "" && gjson.Valid(text) { // the last line may be half written
			message := core.Message{Who: core.Who(row.Who), ID: first(line, d.Transcript.ID), Text: said}
			if at, err := time.Parse(time.RFC3339, first(line, d.Transcript.Time)); err == nil {
				message.At = core.At(at)
			}
			return message, true
		}
	}
	return core.Message{}, false
}

// joined returns the text at the first path that has any. The texts of a list become paragraphs.
func joined(line gjson.Result, paths []string) string {
	for _, path := range paths {
		var parts []string
		for _, part := range line.Get(path).Array() {
			if strings.TrimSpace(part.Str) != "" {
				parts = append(parts, part.Str)
			}
		}
		if len(parts) > 0 {
			return strings.Join(parts, "\n\n")
		}
	}
	return ""
}
