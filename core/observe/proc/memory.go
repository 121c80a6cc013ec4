package proc

import "tmux-agent-state/core"

// Memory returns the resident bytes of an agent, of all that it has started, and of the launchers that wait for it.
// host is its pane's process. Pages that these processes share count for each of them.
func (t Tree) Memory(agent core.ProcessID, host int) int64 {
	process, alive := Reread(agent)
	if !alive {
		return 0
	}
	var total int64
	seen := map[int]bool{} // the tree is not read in one step, so a pid that was used again could make a loop
	for pids := []int{agent.PID}; len(pids) > 0; pids = pids[1:] {
		if seen[pids[0]] {
			continue
		}
		seen[pids[0]] = true
		total += resident(pids[0])
		for _, child := range t[pids[0]] {
			pids = append(pids, child.PID)
		}
	}
	for process.PID != host {
		parent, alive := Read(process.Parent)
		if !alive || parent.Group != process.Group {
			break
		}
		total += resident(parent.PID)
		process = parent
	}
	return total
}
