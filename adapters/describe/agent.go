// Package describe makes of a description the part of an agent that a hook needs: how to know its process and its
// title, where its folder is and what a payload says. It links no agent's own Go. Package adapters adds the rest.
package describe

import (
	"os"
	"regexp"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
)

// described is a description and the patterns that tell its process.
type described struct {
	config.Agent
	process, path, except core.Pattern
}

// Agent returns that part. It compiles no pattern before a payload calls for it.
func Agent(description config.Agent) core.Agent {
	d := &described{
		Agent:   description,
		process: fromStart(description.Process, "(?: |$)"),
		path:    core.NewPattern(description.Path),
		except:  core.NewPattern(description.Except),
	}
	return core.Agent{
		Name: core.SanitizeLine(d.Name), Runs: d.runs, Folder: d.folder, Hook: d.hook, Restore: core.Restore(d.Restore),
		TitleStates: core.NewStatePatterns(d.BlockedTitle, d.WorkingTitle, d.IdleTitle),
	}
}

// fromStart returns a pattern that must match from the start of a text up to an end.
func fromStart(pattern, end string) core.Pattern {
	if pattern == "" {
		return nil
	}
	if strings.Contains(pattern, `\Q`) {
		if _, err := regexp.Compile(pattern + `\E`); err == nil {
			pattern += `\E` // an open \Q would quote what is added below
		}
	}
	return core.NewPattern(`\A(?:` + pattern + `)(?-m)` + end)
}

func (d *described) runs(process core.Process) bool {
	command := strings.Join(process.Command(), " ")
	return (d.process.Match(command) || d.path.Match(process.Path())) && !d.except.Match(command)
}

// folder returns the first of the description's folders whose variables are all set, or else HOME.
func (d *described) folder(getenv core.Getenv) string {
	for _, folder := range d.Folder {
		unset := false
		folder = os.Expand(folder, func(name string) string {
			value := getenv(name)
			unset = unset || value == ""
			return value
		})
		if !unset {
			return paths.Expand(folder, getenv)
		}
	}
	return getenv("HOME")
}
