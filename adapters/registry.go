// Package adapters turns descriptions of agents, shipped or the user's own, into the registry.
package adapters

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/adapters/table"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

//go:embed agents/*.toml generic.toml
var files embed.FS

//go:generate go test -run TestTheTableIsCurrent -update

// read returns a shipped description, or the zero one. Parsing would slow each hook and each start of the heartbeat, so it prefers the generated table.
func read(file string) config.Agent {
	if description := table.Find(file); description.Name != "" {
		return description
	}
	return parse(file)
}

// parse ignores errors: a test checks the shipped files as the user's tables are checked.
func parse(file string) (description config.Agent) {
	text, _ := files.ReadFile(file)
	_ = toml.Unmarshal(text, &description)
	return description
}

// shipped puts first the agents whose title tells their state: tmux tries the titles in order, and theirs change most often.
var shipped = sync.OnceValue(func() core.Registry {
	var first, rest core.Registry
	names, _ := fs.Glob(files, "agents/*.toml")
	for _, name := range names {
		description := inherit(read(name))
		agent := build(description)
		if description.Tried == "" {
			agent = untested(agent, description)
		}
		if description.TitleFirst {
			first = append(first, agent)
		} else {
			rest = append(rest, agent)
		}
	}
	return append(first, rest...)
})

// untested has an agent give way to the person's own hook or script, once that has reported.
func untested(agent core.Agent, description config.Agent) core.Agent {
	agent.Untested, agent.StandIns = true, agent.Sources
	agent.Sources = source.Describe(&agent, description).TranscriptOnly
	return agent
}

// Load returns the user's agents and then the shipped ones, each name once. It leaves out the tables that Check names.
func Load(settings config.Config) core.Registry {
	registry, _ := load(settings)
	return registry
}

// Check returns what is wrong with the user's tables, beyond what config has found.
func Check(settings config.Config) []config.Problem {
	_, problems := load(settings)
	return problems
}

func load(settings config.Config) (registry core.Registry, problems []config.Problem) {
	owns, problems := settings.OwnAgents()
	for _, own := range owns {
		if fault := fault(own, slices.Concat(registry, shipped())); fault != "" {
			problems = append(problems, config.Problem{File: own.File, Line: own.Line, Text: fmt.Sprintf("agent %q is ignored: %s", own.Name, fault)})
		} else {
			agent := build(inherit(own))
			agent.Own = true
			registry = add(registry, agent)
		}
	}
	for _, agent := range shipped() {
		// The user's table replaces a shipped one, unless that has hooks: those may be installed, and go on reporting.
		if agent.Hookable() || registry.Find(agent.Name).Runs == nil {
			registry = add(registry, agent)
		}
	}
	return registry, problems
}

func fault(own config.Agent, others core.Registry) string {
	switch {
	case own.Like != "" && read("agents/"+own.Like+".toml").Name == "":
		return fmt.Sprintf("like must name a shipped agent, and %q is none", own.Like)
	case own.Hooks.File == "" && inherit(own).Hooks.File != "" && len(own.Folder) == 0:
		return "it takes its parent's hooks, so it needs a folder of its own to have them in"
	case own.Code != "" && code[own.Code] == nil:
		return fmt.Sprintf("code must be one of %q", slices.Sorted(maps.Keys(code)))
	case own.Dialog != "" && dialogs[own.Dialog] == nil:
		return fmt.Sprintf("dialog must be one of %q", slices.Sorted(maps.Keys(dialogs)))
	case own.Typing.Box != "" && boxes[own.Typing.Box] == nil:
		return fmt.Sprintf("typing.box must be one of %q", slices.Sorted(maps.Keys(boxes)))
	case inherit(own).Hooks.File != "" && others.Hookable().Find(own.Name).Hookable():
		return "an agent of that name has hooks already; give this one another name"
	}
	return ""
}

// add appends an agent, or joins it to an earlier one of its name. Each of the two then reads the processes that it knows.
func add(registry core.Registry, later core.Agent) core.Registry {
	at := slices.IndexFunc(registry, func(agent core.Agent) bool { return agent.Name == later.Name })
	if at < 0 {
		return append(registry, later)
	}
	earlier, both := registry[at], &registry[at]
	if later.Hookable() {
		*both = later
	}
	if earlier.Dialog != nil {
		both.Dialog = earlier.Dialog
	}
	if earlier.Typing.Box != nil {
		both.Typing = earlier.Typing
	}
	both.Titles = slices.Concat(earlier.Titles, later.Titles)
	both.Runs = func(process core.Process) bool { return earlier.Runs(process) || later.Runs(process) }
	either := func(first, second core.Opener) core.Opener {
		return func(process core.Process, getenv core.Getenv) []core.Source {
			if earlier.Runs(process) {
				return first.Open(process, getenv)
			}
			return second.Open(process, getenv)
		}
	}
	both.Sources, both.StandIns = either(earlier.Sources, later.Sources), either(earlier.StandIns, later.StandIns)
	both.Hookless = earlier.Hookless || later.Hookless
	return registry
}
