package adapters

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/describe"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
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
		if !describe.Fits(line, row.When, row.Unless) {
			continue
		}
		if said := joined(line, row.Text); said != "" && gjson.Valid(text) { // the last line may be half written
			message := core.Message{Who: core.Who(row.Who), ID: describe.First(line, d.Transcript.ID), Text: said}
			if at, err := time.Parse(time.RFC3339, describe.First(line, d.Transcript.Time)); err == nil {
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

const transcriptTail = 4 << 20

// usage reads the last line that counts tokens in the transcript.
func (d *described) usage(pane core.Pane, getenv core.Getenv) core.Usage {
	for text := range tail.Lines(d.transcript(pane, getenv), transcriptTail) {
		line, keys := gjson.Parse(text), d.Usage
		if used := line.Get(keys.Used).Int(); used > 0 && describe.Fits(line, keys.When, nil) && gjson.Valid(text) {
			return pane.Usage.With(core.Usage{Model: describe.First(line, keys.Model), Used: used, Window: line.Get(keys.Window).Int()})
		}
	}
	return pane.Usage
}
