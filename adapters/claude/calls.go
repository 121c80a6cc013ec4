package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

func calls(line string) (found []core.ToolCall) {
	if gjson.Get(line, "isSidechain").Bool() {
		return nil
	}
	for _, block := range gjson.Get(line, "message.content").Array() {
		switch block.Get("type").Str {
		case "tool_use":
			found = append(found, core.ToolCall{ID: block.Get("id").Str, Text: tool.Summary(block.Get("name").Str, block.Get("input"))})
		case "tool_result":
			found = append(found, core.ToolCall{ID: block.Get("tool_use_id").Str})
		}
	}
	return found
}

// subagentFiles returns the transcripts of a session's subagents. Its own stands still while it waits for them.
func subagentFiles(transcript string) []string {
	folder := filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
	files, _ := fs.Glob(os.DirFS(folder), "*.jsonl")
	for i, name := range files {
		files[i] = filepath.Join(folder, name)
	}
	return files
}
