package watch

import (
	"os"

	"tmux-agent-state/core"
)

// Written returns when a conversation's files were last written to. It is zero if there is none.
func Written(agent core.Agent, transcript string) (last core.UnixMicro) {
	if transcript == "" {
		return 0
	}
	files := []string{transcript}
	if agent.SideFiles != nil {
		files = append(files, agent.SideFiles(transcript)...)
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			last = max(last, core.At(info.ModTime()))
		}
	}
	return last
}
