package roster

import (
	"fmt"
	"sync"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

// Memory returns the bytes that each agent's processes use, by pane id. It has none for an agent whose process we cannot see.
func (r Roster) Memory(agents []core.Pane) map[string]int64 {
	memory, tree := map[string]int64{}, sync.OnceValue(proc.ReadTree)
	for _, pane := range agents {
		if pane.Owner.PID != 0 && !pane.Remote() {
			memory[pane.ID] = tree().Memory(pane.Owner, pane.PID)
		}
	}
	return memory
}

// MemorySize returns a number of bytes as 340M or 1.2G, and "" for none.
func MemorySize(bytes int64) string {
	switch {
	case bytes <= 0:
		return ""
	case bytes < 1000<<20:
		return fmt.Sprint(max(1, bytes>>20), "M")
	}
	return fmt.Sprintf("%.1fG", float64(bytes)/(1<<30))
}
