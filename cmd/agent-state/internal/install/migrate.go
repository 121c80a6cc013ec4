package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/hookfile"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/tmux"
)

// This file knows the shell version of tmux-agent-state, later named gentle-agent-state.

const forwarderKind = "agent-report.sh"

// Others use its file names too, so its files are known by these texts.
const (
	inOldPlugin = "agent-report.sh"
	inOldScript = "usage: agent-report.sh <pane_id>"
	inOldConf   = "@win_agent_state"
)

var (
	oldHook = regexp.MustCompile(`^bash [^;&|]*/(tmux|agent-state)/scripts/hook-adapter\.sh["']? \w+$`)
	oldLine = regexp.MustCompile(`(?m)^(# tmux agent-state notifier .*\n)?[ \t]*if-shell .*source-file ~/\.config/tmux/agents\.conf['"]?[ \t\r]*(#.*)?$\n?`)
	// oldPoll is what its tmux hooks and status-right run. It clears a blocked mark at a glance.
	oldPoll = regexp.MustCompile(`~?/\.config/tmux/scripts/agent-status(line)?\.sh`)
)

// OldTraces returns the files through which the shell version still runs.
func OldTraces(known []core.Agent) []string {
	var traces []string
	for _, conf := range oldConfs() {
		traces = append(traces, conf.Path)
	}
	for _, agent := range known {
		file, _ := dotfile.Read(agentFile(agent))
		if hooks, _ := hookfile.For(file.Path).Find(file.Text, oldHook.MatchString); len(hooks) > 0 {
			traces = append(traces, file.Path)
		}
		traces = append(traces, oldPlugins(agent)...)
	}
	return traces
}

// oldConfs returns each tmux.conf that has its line: one that stands under its comment, or that loads its agents.conf.
func oldConfs() []dotfile.File {
	loaded, _ := dotfile.Read(filepath.Join(os.Getenv("HOME"), ".config", "tmux", "agents.conf"))
	return slices.DeleteFunc(tmuxConfs(), func(conf dotfile.File) bool {
		line := oldLine.FindStringSubmatch(conf.Text)
		return line == nil || line[1] == "" && !strings.Contains(loaded.Text, inOldConf)
	})
}

func oldPlugins(agent core.Agent) []string {
	var found []string
	for _, name := range agent.Setup.OldPlugins {
		path := filepath.Join(filepath.Dir(agentFile(agent)), name)
		if file, _ := dotfile.Read(path); strings.Contains(file.Text, inOldPlugin) {
			found = append(found, path)
		}
	}
	return found
}

func (j *job) mentionOldVersion() {
	if traces := OldTraces(j.Known); len(traces) > 0 && (!j.Migrate || !j.DryRun) {
		j.note("The shell version of tmux-agent-state still runs, and the two will disagree. It is in:\n  %s\n"+
			"To take it out, install again with --migrate and the flags of those agents, or --all.", strings.Join(traces, "\n  "))
	}
}

// withoutOldHooks has one edit take the old hooks out and put ours in, so that a failure leaves the old ones working.
func withoutOldHooks(agent core.Agent, p part) part {
	if add := p.add; agent.Setup.Plugin == "" {
		p.add = func(text string) (string, error) {
			text, err := hookfile.For(p.path).Remove(text, text, oldHook.MatchString)
			if err != nil {
				return "", err
			}
			return add(text)
		}
	}
	return p
}

func (j *job) removeOldPlugins(agent core.Agent) {
	for _, path := range oldPlugins(agent) {
		if err := withFile(path, func(file dotfile.File) error { return j.change(file, nil, 0, nil) }); err != nil {
			j.fail(path, err, "Remove it by hand.", "")
		}
	}
}

func (j *job) migrateCore() {
	for _, conf := range oldConfs() {
		j.note("The old version replaced your tab formats. A running tmux shows its letters too until you restart it or reload your theme.")
		if err := withFile(conf.Path, func(file dotfile.File) error {
			return j.change(file, new(oldLine.ReplaceAllString(file.Text, "")), 0, nil)
		}); err != nil {
			j.fail(conf.Path, err, "Take this out by hand:", oldLine.FindString(conf.Text))
		}
	}
	for _, dir := range []string{"agent-state", "tmux"} {
		path := filepath.Join(os.Getenv("HOME"), ".config", dir, "scripts", "agent-report.sh")
		if file, _ := dotfile.Read(path); strings.Contains(file.Text, inOldScript) || strings.Contains(file.Text, signature) {
			j.add(forwarderPart(path))
		} else if file.Exists {
			j.note("%s is not the shell version's script, and is left as it is. To set a dot, have it run agent-report.", path)
		}
	}
}

// forwarderPart keeps people's own adapters working. Like the script that it replaces, it never fails.
func forwarderPart(path string) part {
	script := fmt.Sprintf(`#!/bin/sh
# %s, for the adapters that call this script. Uninstalling puts the old one back.
state=${2-}
[ "$state" != unknown ] || state=gone
%s -- "${1-}" "$state" "${3-}" >/dev/null 2>&1
exit 0
`, signature, shellPath(Program("agent-report")))
	return part{
		kind: forwarderKind, path: path, clue: signature, snippet: script, mode: 0o755,
		add: func(string) (string, error) { return script, nil },
		remove: func(text, original string) (string, error) {
			switch {
			case !strings.Contains(text, signature):
				return text, nil
			case strings.Contains(original, signature):
				return "", errors.New("the backup of the old script is gone")
			}
			return original, nil
		},
	}
}

func unloadOldVersion(ctx context.Context, server tmux.Server) error {
	if err := display.RemoveHooks(ctx, server, func(hook display.Hook) bool { return oldPoll.MatchString(hook.Command) }); err != nil {
		return err
	}
	right, err := server.Option(ctx, "status-right")
	if without := strings.ReplaceAll(right, "#("+oldPoll.FindString(right)+")", ""); without != right {
		_, err = server.Run(ctx, tmux.Command{"set-option", "-g", "status-right", without})
	}
	return err
}
