package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"tmux-agent-state/core"
)

// Present reports whether an agent is on this machine: its command is on the PATH, or it has a folder that is no other agent's.
func Present(agent core.Agent, all core.Registry) bool {
	if signs := agent.Setup.Signs; signs != nil {
		return slices.ContainsFunc(signs, func(name string) bool {
			_, err := os.Stat(filepath.Join(agent.Folder(os.Getenv), name))
			return err == nil
		})
	}
	if _, err := exec.LookPath(agent.Name); err == nil {
		return true
	}
	folder := agent.Folder(os.Getenv)
	shared := slices.ContainsFunc(all, func(other core.Agent) bool { return other.Name != agent.Name && other.Folder(os.Getenv) == folder })
	_, err := os.Stat(folder)
	return err == nil && !shared && folder != os.Getenv("HOME")
}

// chooseFound adds to the chosen agents as --found or --all ask, and returns the names of those that it has passed over.
func (j *job) chooseFound() (skipped []string) {
	for _, agent := range j.Known {
		switch {
		case !j.Found && !j.All, slices.ContainsFunc(j.Chosen, func(chosen core.Agent) bool { return chosen.Name == agent.Name }):
		case Present(agent, j.Known), j.All && (!Linked(agent) || agent.Own):
			j.Chosen = append(j.Chosen, agent)
		default:
			skipped = append(skipped, agent.Name)
		}
	}
	return skipped
}
