package install

import (
	"maps"
	"path/filepath"
	"slices"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/core"
)

// besideParts returns the further files of an agent's plugin.
func besideParts(agent core.Agent) (parts []part) {
	for _, name := range slices.Sorted(maps.Keys(agent.Setup.Beside)) {
		agent.Setup.Plugin = agent.Setup.Beside[name]
		parts = append(parts, pluginPart(agent, filepath.Join(filepath.Dir(agentFile(agent)), name)))
	}
	return parts
}

// addBeside writes those files, and reports whether all are there now.
func (j *job) addBeside(agent core.Agent) bool {
	return !slices.ContainsFunc(besideParts(agent), func(p part) bool { return !j.add(p) })
}

func besideIsCurrent(agent core.Agent) bool {
	return !slices.ContainsFunc(besideParts(agent), func(p part) bool {
		file, _ := dotfile.Read(p.path)
		return file.Text != p.snippet
	})
}
