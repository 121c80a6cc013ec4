package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

// usage reads the last answer in the transcript. Only a hook tells the size of the window.
func (a adapter) usage(pane core.Pane, getenv core.Getenv) core.Usage {
	known, folder := pane.Usage, a.Folder(getenv)
	// The session file knows of a /clear or a /resume that no hook has told.
	current := readSession(pane.Owner, folder)
	if current.id != "" && filepath.Base(known.Transcript) != current.id+".jsonl" {
		known.Transcript = current.transcript(folder)
	}
	var compacted int64
	for text := range tail.Lines(known.Transcript, transcriptTail) {
		if !strings.Contains(text, `"usage"`) && !strings.Contains(text, `"compact_boundary"`) || gjson.Get(text, "isSidechain").Bool() || !gjson.Valid(text) {
			continue
		}
		line := gjson.Parse(text)
		if compacted == 0 {
			compacted = line.Get("compactMetadata.postTokens").Int()
		}
		tokens := line.Get("message.usage")
		used := tokens.Get("input_tokens").Int() + tokens.Get("cache_creation_input_tokens").Int() + tokens.Get("cache_read_input_tokens").Int()
		if line.Get("type").Str == "assistant" && used > 0 { // an API error is written as an answer that used nothing
			known = known.With(core.Usage{Model: line.Get("message.model").Str, Used: used})
			break
		}
	}
	known = known.With(core.Usage{Used: compacted})
	// The file of a lead says busy, and a teammate's says nothing.
	known.ShellRuns = current.status == "shell" || pane.State() == core.Idle && current.state() != core.Idle && hasShell(pane.Owner.PID)
	return known
}

// hasShell tells a tool's shell from Claude Code's other children by the snapshot of the person's shell that it loads.
func hasShell(pid int) bool {
	return slices.ContainsFunc(proc.ReadTree()[pid], func(child core.Process) bool {
		return strings.Contains(strings.Join(proc.Args(child.PID), " "), "/shell-snapshots/")
	})
}
