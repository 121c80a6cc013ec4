package install

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"tmux-agent-state/cmd/agent-state/internal/tmuxconf"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/paths"
)

// Uninstall undoes every install for this HOME. It goes on past a file that it must leave alone, and then returns an error.
func Uninstall(options Options) error {
	j, err := begin(options)
	if err != nil {
		return err
	}
	defer j.unlock()
	for _, part := range j.parts() {
		j.remove(part)
		j.removeDrafts(part)
	}
	j.removeLeftovers()
	linked := LinkedPackage()
	j.removePrograms() // before the servers, so that nothing can start another heartbeat
	if linked != "" && !j.DryRun {
		endAll(streamHooks(j.Known)) // they would go on reporting through the package's programs
		j.note("The package in %s is left as it is. Remove it with your package manager.", linked)
	}
	j.eachServer("clean", "cleaned", unload)
	j.stopListener()
	if j.Purge {
		j.purge()
	}
	if !j.DryRun {
		j.removeEmptyFolders()
	}
	if !j.Purge {
		j.mentionKept()
	}
	if tmuxconf.HasPlugin(TmuxConf().Text) {
		j.note("Take the @plugin line for tmux-agent-state out of your tmux.conf, or TPM will install it again.")
	}
	for _, conf := range tmuxConfs() {
		if loadsByHand(conf.Text) {
			j.note("Take your own line for agents.conf out of %s: that file is gone.", conf.Path)
		}
	}
	if j.lines == 0 && j.failures == 0 {
		j.note("Nothing was installed.")
	}
	return j.finish()
}

// Unhook takes out the hooks of the chosen agents, and leaves all else installed.
func Unhook(options Options) error {
	j, err := begin(options)
	if err != nil {
		return err
	}
	defer j.unlock()
	for _, agent := range j.Chosen {
		before := j.lines + j.failures
		for _, part := range j.parts() {
			if part.kind == agent.Name {
				j.remove(part)
			}
		}
		if link := Program(hookProgram(agent)); isHookLink(link) {
			j.delete(link, os.Remove)
		}
		if j.lines+j.failures == before {
			j.unchanged(agent.Setup.Product + " has no hook of ours")
		}
	}
	if !j.DryRun {
		j.removeEmptyFolders()
	}
	return j.finish()
}

// parts returns every place where we may have written: where an install would now, and where the receipt says that one did.
func (j *job) parts() []part {
	kinds := map[string]string{}
	for _, path := range tmuxConfPaths() {
		kinds[path], kinds[path+".local"] = tmuxKind, tmuxKind
	}
	for _, agent := range j.Known {
		kinds[agentFile(agent)] = agent.Name
		for _, part := range besideParts(agent) {
			kinds[part.path] = agent.Name
		}
	}
	for path, edit := range j.receipt.Edits {
		kinds[path] = edit.Kind
	}
	// A file may have two names, and only the one in the receipt leads to its original.
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(kinds)), func(path string) bool { return j.receipt.Edits[path].Kind != "" })
	var parts []part
	for _, path := range append(slices.Sorted(maps.Keys(j.receipt.Edits)), others...) {
		// Agents may share a file, and the one in the receipt may have left config.toml since.
		agents := slices.DeleteFunc(slices.Clone(j.Known), func(agent core.Agent) bool { return agent.Name != kinds[path] && agentFile(agent) != path })
		switch kind := kinds[path]; {
		case slices.ContainsFunc(agents, func(agent core.Agent) bool { return agent.Name == kind }):
		case kind == tmuxKind:
			parts = append(parts, tmuxPart(path))
		case kind == forwarderKind:
			parts = append(parts, forwarderPart(path))
		default:
			agents = append(agents, core.Agent{Name: kind})
		}
		for _, agent := range agents {
			parts = append(parts, agentPart(agent, path))
		}
	}
	return parts
}

// delete removes something of our own, if it is there.
func (j *job) delete(path string, remove func(string) error) {
	if _, err := os.Lstat(path); err != nil {
		return
	}
	if !j.DryRun {
		if err := remove(path); err != nil {
			j.fail(path, err, "Remove it by hand.", "")
			return
		}
	}
	j.did("remove", "removed", path)
}

// removeEmptyFolders removes those that an install made, unless something else has moved in.
func (j *job) removeEmptyFolders() {
	folders := j.receipt.Folders
	if j.Purge {
		folders = append(folders, filepath.Dir(paths.Config()))
	} else if len(folders)+len(j.receipt.Edits) > 0 {
		_ = j.receipt.save() // it now lists fewer edits, and a longer list does no harm
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		_ = syscall.Rmdir(folder)
	}
}
