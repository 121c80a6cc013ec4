package doctor

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/install"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/tmux"
)

// Agent is how far an agent has come on the way to reporting.
type Agent struct {
	// Name is the kind of agent, such as claude.
	Name string `json:"name"`
	// File is the file that holds our hooks or our plugin.
	File string `json:"file"`
	// Installed says whether its command is on the PATH.
	Installed bool `json:"installed"`
	// Hooked says whether our hooks are installed.
	Hooked bool `json:"hooked"`
	// Trusted says whether it trusts them. It is null unless the agent is hooked and asks for trust.
	Trusted *bool `json:"trusted"`
	// LastReport is when a hook last reported, in RFC 3339 form, or null.
	LastReport *time.Time `json:"last_report"`
	// TriedWith is the version that our description was last tried with, or empty.
	TriedWith string `json:"tried_with"`
}

// checkAgents has a line for each of the first five and of the user's hooked ones, and for any other that is on this machine.
func (r *Report) checkAgents(all core.Registry, discover bool) {
	hooked := func(agent core.Agent) bool {
		status, _ := install.Inspect(agent)
		return status.Hooked
	}
	anyHooked := slices.ContainsFunc(all.Hookable(), hooked)
	for _, agent := range all {
		_, notOnPath := exec.LookPath(agent.Name)
		switch {
		case agent.Hookable() && (notOnPath == nil || !install.Linked(agent) || agent.Own || hooked(agent)):
			r.checkAgent(agent, discover, anyHooked)
		case !agent.Hookable() && (notOnPath == nil || agent.Untested && install.Present(agent, all)):
			r.ok(agent.Name, "installed"+triedWith(agent.Tried)+"; it needs no hook")
		default:
			continue
		}
		if agent.Untested {
			r.Checks[len(r.Checks)-1].Detail += "; untested: its description follows its documentation or source"
		}
	}
}

// checkAgent takes an agent with no hooks beside others that have them for one that came after the install.
func (r *Report) checkAgent(agent core.Agent, discover, anyHooked bool) {
	status, err := install.Inspect(agent)
	_, notOnPath := exec.LookPath(agent.Name)
	found := Agent{Name: agent.Name, File: status.File, Installed: notOnPath == nil, Hooked: status.Hooked, TriedWith: agent.Tried}
	if at, ever := errlog.LastReported(agent.Name); ever {
		found.LastReport = new(at.Truncate(time.Second))
	}
	if agent.Setup.Trust != nil && len(status.Hooks) > 0 {
		found.Trusted = new(trusted(agent, status.Hooks))
	}
	r.Agents = append(r.Agents, found)

	hookIt := "agent-state install --with-" + agent.Name
	_, noProgram := exec.LookPath(install.Program("agent-hook-" + agent.Name))
	switchOn, ban := switchedOff(agent, status.Hooks), forbidden(agent.Setup.Managed)
	switch {
	case !found.Installed && !found.Hooked:
		r.ok(agent.Name, "not installed")
	case err != nil:
		r.fail(agent.Name, fmt.Sprintf("%s: %v", found.File, err), "mend the file, then: "+hookIt)
	case !found.Hooked && agent.Hookless && discover && anyHooked:
		r.warn(agent.Name, found.String()+"; it is found without hooks, which would add speed and detail", hookIt)
	case !found.Hooked && agent.Hookless && discover:
		r.ok(agent.Name, found.String()+"; it is found without hooks")
	case !found.Hooked:
		r.warn(agent.Name, found.String()+", so "+withoutHooks(agent, discover), hookIt)
	case noProgram != nil && install.Linked(agent):
		r.fail(agent.Name, found.String()+"; the link to the hook's program is missing", hookIt)
	case noProgram != nil:
		r.fail(agent.Name, found.String()+"; the hook's program is missing", reinstall)
	case !status.Current:
		r.fail(agent.Name, found.String()+"; the hooks are incomplete or out of date", hookIt)
	case switchOn != "":
		r.fail(agent.Name, found.String()+"; hooks are switched off", switchOn)
	case ban != "":
		r.warn(agent.Name, found.String()+"; your hooks are forbidden by "+ban, "ask your administrator to allow them")
	case found.Trusted != nil && !*found.Trusted && found.Installed:
		r.warn(agent.Name, found.String(), agent.Setup.Note)
	case wasSilent(agent.Name, found.File):
		r.warnOfSilence(agent, found)
	default:
		r.ok(agent.Name, found.String())
	}
	switch {
	case !found.Installed || !discover:
	case ban != "":
		r.checkStartSignal(agent, "have hooks allowed")
	case switchOn != "":
		r.checkStartSignal(agent, "switch its hooks on")
	case !found.Hooked:
		r.checkStartSignal(agent, "run "+hookIt)
	}
}

func withoutHooks(agent core.Agent, discover bool) string {
	if discover && agent.StandIns != nil {
		return "its dot comes only from its screen, and its conversation is not known"
	}
	return "it has no dots"
}

// checkStartSignal is for an agent whose hooks do not run. Only a new title or window name then tells tmux that it has started.
func (r *Report) checkStartSignal(agent core.Agent, getHooks string) {
	where := titleOff(agent.Setup)
	if where != "" && askTmux(tmux.Command{"show-options", "-gwv", "automatic-rename"}) == "off" {
		r.warn(agent.Name,
			fmt.Sprintf("nothing signals its start, so its dot may not show: no hook runs, %s turns its title off, and automatic-rename is off", agent.Setup.NoTitle),
			fmt.Sprintf("change any one: %s; take %s out of %s; or put `set -g automatic-rename on` in tmux.conf", getHooks, agent.Setup.NoTitle, where))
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
	return strings.Join(facts, ", ") + triedWith(a.TriedWith)
}

func triedWith(version string) string {
	if version == "" {
		return ""
	}
	return " (last tried with " + version + ")"
}

func trusted(agent core.Agent, hooks []core.Hook) bool {
	return !slices.ContainsFunc(hooks, func(hook core.Hook) bool {
		trust := agent.Setup.Trust(os.Getenv, hook)
		return valueAt(trust.File, trust.Key...) != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(trust.Value)))
	})
}
