package proc

import "tmux-agent-state/core"

// Tree holds each process's children at one moment, by pid.
type Tree map[int][]core.Process

// ReadTree reads every process.
func ReadTree() Tree {
	tree := Tree{}
	for _, process := range all() {
		if process.PID != process.Parent {
			tree[process.Parent] = append(tree[process.Parent], process)
		}
	}
	return tree
}

// Family returns a process and its descendants, outermost first, with their arguments.
func (t Tree) Family(pid int) []core.Process {
	const maxFamily = 512 // a build in the pane must not make a look at it slow
	root, ok := Read(pid)
	if !ok {
		return nil
	}
	family := []core.Process{root}
	for i := 0; i < len(family); i++ {
		family[i] = detailed(family[i])
		if len(family) < maxFamily {
			family = append(family, t[family[i].PID]...)
		}
	}
	return family
}

// Find is FindAgent for the pane whose process is host.
func (t Tree) Find(host int, agents []core.Agent) (core.Agent, core.Process, bool) {
	return FindAgent(t.Family(host), agents)
}

// FindAgent returns the agent in the Family of a pane's process. That is
// the outermost one, since agents start agents, but not its launcher or wrapper,
// which looks like it and shares its process group, or is a shell script that puts it in a sandbox.
func FindAgent(family []core.Process, agents []core.Agent) (agent core.Agent, process core.Process, ok bool) {
	for _, member := range family {
		if !member.Terminal || member.Stopped {
			continue
		}
		if ok {
			if agent.Runs(member) && (member.Group == process.Group || Sandboxed(member.PID) && !Sandboxed(process.PID) && process.RunsInShell()) {
				process = member
			}
			continue
		}
		for _, candidate := range agents {
			if candidate.Runs != nil && candidate.Runs(member) {
				agent, process, ok = candidate, member, true
				break
			}
		}
	}
	return agent, process, ok
}

// FindLink returns the outermost link, such as ssh, in the Family of a pane's process. more is as for core.LinkOrigin.
func FindLink(family []core.Process, more []string) (core.Process, core.Origin, bool) {
	for _, member := range family {
		if origin, ok := core.LinkOrigin(member, more); ok && member.Terminal && !member.Stopped {
			return member, origin, true
		}
	}
	return core.Process{}, core.Origin{}, false
}
