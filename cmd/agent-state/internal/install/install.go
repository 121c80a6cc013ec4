// Package install puts our files in place, hooks the agents, and undoes both.
package install

import (
	"context"
	"io"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/tmuxconf"
	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// Options are the choices of one install or uninstall.
type Options struct {
	// Known are all the agents that can be hooked, and Chosen those that the person has named.
	Known, Chosen []core.Agent
	// Found also chooses the agents that are on this machine. All is that, the first five and the user's own.
	Found, All bool
	DryRun     bool
	Migrate    bool
	// ProgramsOnly leaves it to the caller, a plugin manager, to have tmux read agents.conf.
	ProgramsOnly bool
	// Purge has an uninstall remove the config, the history and the backups too.
	Purge bool
	// Out is told what is done, and Err what could not be.
	Out, Err io.Writer
}

// Install installs or upgrades. It goes on past a file that it must leave alone, and then returns an error.
func Install(options Options) error {
	j, err := begin(options)
	if err != nil {
		return err
	}
	defer j.unlock()
	upgraded, err := j.placePrograms()
	if err != nil {
		return err
	}
	if upgraded && !j.DryRun {
		defer endAll(streamHooks(j.Known)) // last, so that their successors report to the new heartbeat
	}
	j.linkCommands()
	if j.ProgramsOnly {
		if upgraded {
			j.eachServer("update", "updated", j.reloadIfLoaded)
		}
		return nil
	}
	conf := j.addTmuxLine()
	j.addByobuLine()
	skipped := j.chooseFound()
	for _, agent := range j.Chosen {
		j.hook(agent)
	}
	if len(skipped) > 0 {
		j.say("skipped", strings.Join(skipped, ", ")+" (not found on this machine)")
	}
	if j.Migrate {
		j.migrateCore()
	}
	j.loadServers(conf, upgraded)
	j.mentionOldVersion()
	if len(j.Chosen) == 0 && len(skipped) == 0 {
		j.note("No agent's files were touched. To hook agents, add --found or a flag such as --with-%s.", j.Known[0].Name)
	}
	if lack := tmuxLacking(); lack != "" {
		j.note("%s", lack)
	} else if j.failures == 0 && !j.DryRun {
		j.note("%s", j.welcome())
	}
	return j.finish()
}

// tmuxLacking returns the last line of an install that can show no mark yet, or "".
func tmuxLacking() string {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	switch version, err := tmux.Version(ctx); {
	case err != nil:
		return "No mark can show yet, because tmux is not on your PATH. Install tmux 3.2 or later, and then run: agent-state doctor"
	case !tmux.Supported(version):
		return "No mark can show yet, because your tmux is " + version + ". Install tmux 3.2 or later, and then run: agent-state doctor"
	}
	return ""
}

func (j *job) addTmuxLine() (path string) {
	conf := TmuxConf()
	if strings.HasPrefix(conf.Text, dotfile.BOM) {
		j.note("%s starts with a byte-order mark, so tmux rejects the whole file. Save it as UTF-8 without one.", conf.Path)
	}
	if byTPM := tmuxconf.HasPlugin(conf.Text) && runningInstalled(); !byTPM {
		j.add(tmuxPart(conf.Path))
	}
	return conf.Path
}

func (j *job) hook(agent core.Agent) {
	if !agent.Hookable() {
		j.say("no hook", agent.Setup.Product+" needs none: its dot comes from its title or screen")
		return
	}
	if err := j.linkHook(agent); err != nil {
		j.fail(Program(hookProgram(agent)), err, "Move it away and install again.", "")
		return
	}
	part := agentPart(agent, agentFile(agent))
	if j.Migrate {
		part = withoutOldHooks(agent, part)
	}
	if !j.add(part) || !j.addBeside(agent) {
		return
	}
	j.hooked = append(j.hooked, agent.Setup.Product)
	if j.Migrate {
		j.removeOldPlugins(agent)
	}
	if agent.Untested {
		j.note("The hooks for %s follow its documentation, and have not been tried with it.", agent.Setup.Product)
	}
	if agent.Setup.Note != "" && (Present(agent, j.Known) || !j.All) {
		j.note("%s", agent.Setup.Note)
	}
}
