package install

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// isBeside reports whether a path is one of those files, in whichever of the agent's folders.
func isBeside(agent core.Agent, path string) bool {
	for name := range agent.Setup.Beside {
		if strings.HasSuffix(path, "/"+name) {
			return true
		}
	}
	return false
}

// addBeside writes those files, and reports whether all that the hooks need are there now.
func (j *job) addBeside(agent core.Agent) bool {
	parts := besideParts(agent)
	if agent.Setup.Plugin != "" {
		return !slices.ContainsFunc(parts, func(p part) bool { return !j.add(p) })
	}
	for _, p := range parts {
		if err := j.put(p); err != nil {
			j.note("%s is hooked, but agent-state usage will have no figures for it: %s: %v.", agent.Setup.Product, p.path, err)
			break
		}
	}
	return true
}

// removeLeft removes what a part's plugin has written.
func (j *job) removeLeft(p part) {
	for _, path := range p.leaves {
		j.delete(path, os.Remove)
	}
}

func besideIsCurrent(agent core.Agent) bool {
	return agent.Setup.Plugin == "" || !slices.ContainsFunc(besideParts(agent), func(p part) bool {
		file, _ := dotfile.Read(p.path)
		return file.Text != p.snippet
	})
}
