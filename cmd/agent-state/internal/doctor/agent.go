package doctor

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/hookfile"
	"tmux-agent-state/cmd/agent-state/internal/install"
	"tmux-agent-state/core"
	"tmux-agent-state/core/journal"
)

// Agent is how far an agent has come on the way to reporting.
type Agent struct {
	Name string `json:"name"`
	File string `json:"file"`
	// Installed means that its command is on the PATH.
	Installed bool `json:"installed"`
	Hooked    bool `json:"hooked"`
	// Trusted is nil unless the agent is hooked and asks for trust.
	Trusted    *bool      `json:"trusted"`
	LastReport *time.Time `json:"last_report"`
}

func (r *Report) checkAgent(agent core.Agent, discover bool) {
	hooking, err := install.Inspect(agent)
	_, notOnPath := exec.LookPath(agent.Name)
	found := Agent{Name: agent.Name, File: hooking.File, Installed: notOnPath == nil, Hooked: hooking.Hooked}
	if at, ever := journal.LastReported(agent.Name); ever {
		found.LastReport = new(at.Truncate(time.Second))
	}
	if agent.Setup.Trust != nil && len(hooking.Hooks) > 0 {
		found.Trusted = new(trusted(agent, hooking.Hooks))
	}
	r.Agents = append(r.Agents, found)

	hookIt := "agent-state install --with-" + agent.Name
	_, noProgram := exec.LookPath(install.Program("agent-hook-" + agent.Name))
	switch off, isOff := switchedOff(agent, hooking.Hooks); {
	case !found.Installed && !found.Hooked:
		r.ok(agent.Name, "not installed")
	case err != nil:
		r.fail(agent.Name, fmt.Sprintf("%s: %v", found.File, err), "mend the file, then: "+hookIt)
	case !found.Hooked && agent.Watch != nil && discover:
		r.ok(agent.Name, found.String()+"; it is found without hooks")
	case !found.Hooked:
		r.warn(agent.Name, found.String()+", so it has no dots", hookIt)
	case noProgram != nil:
		r.fail(agent.Name, found.String()+"; the hook's program is missing", reinstall)
	case !hooking.Current:
		r.fail(agent.Name, found.String()+"; the hooks are incomplete or out of date", hookIt)
	case isOff:
		r.fail(agent.Name, found.String()+"; hooks are switched off",
			fmt.Sprintf("remove %s = %s from %s", strings.Join(off.Key, "."), off.Value, off.File))
	case found.Trusted != nil && !*found.Trusted && found.Installed:
		r.fail(agent.Name, found.String(), agent.Setup.Note)
	default:
		r.ok(agent.Name, found.String())
	}
}

func (a Agent) String() string {
	is := func(yes bool, word string) string {
		if yes {
			return word
		}
		return "not " + word
	}
	facts := []string{is(a.Installed, "installed"), is(a.Hooked, "hooked") + " in " + a.File}
	if a.Trusted != nil {
		facts = append(facts, is(*a.Trusted, "trusted"))
	}
	if a.LastReport != nil {
		facts = append(facts, "last reported "+ago(*a.LastReport))
	} else if a.Hooked {
		facts = append(facts, "no report yet")
	}
	return strings.Join(facts, ", ")
}

func trusted(agent core.Agent, hooks []core.Hook) bool {
	return !slices.ContainsFunc(hooks, func(hook core.Hook) bool {
		trust := agent.Setup.Trust(os.Getenv, hook)
		return valueOf(trust) != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(trust.Value)))
	})
}

func switchedOff(agent core.Agent, hooks []core.Hook) (core.Setting, bool) {
	if agent.Setup.Off != nil {
		for _, hook := range hooks {
			for _, off := range agent.Setup.Off(os.Getenv, hook) {
				if valueOf(off) == off.Value {
					return off, true
				}
			}
		}
	}
	return core.Setting{}, false
}

// valueOf returns what a setting's file has at its key.
func valueOf(setting core.Setting) string {
	file, _ := dotfile.Read(setting.File)
	if !strings.HasSuffix(file.Path, ".toml") {
		return hookfile.Value(file.Text, setting.Key)
	}
	var value any
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(file.Text, dotfile.BOM)), &value)
	for _, name := range setting.Key {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	return fmt.Sprint(value)
}
