package adapters

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tmux-agent-state/adapters/describe"
	"tmux-agent-state/adapters/hook"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
)

// runHook is the hook of an agent that has no program of its own. It reads config.toml only for an agent that is not shipped.
func runHook(name string) {
	description := inherit(read("agents/" + name + ".toml"))
	if description.Hooks.File == "" {
		deadline := time.AfterFunc(time.Second, func() { os.Exit(0) })
		description = inherit(config.HookedAgent(paths.Config(), name))
		deadline.Stop()
	}
	agent := build(description)
	if !agent.Hookable() {
		errlog.Error(name+" hook", errors.New("no description gives this agent hooks; put its table or file back, or take the hooks out of its settings"))
		return
	}
	hook.Run(agent)
}

// RunGenericHook is the main of agent-hook-generic NAME, and of each link to it that is named agent-hook-<agent>.
func RunGenericHook(args []string) {
	args = append(args, "", "")
	if name, named := strings.CutPrefix(filepath.Base(args[0]), "agent-hook-"); named && name != "generic" && args[1] == "" {
		runHook(name)
		return
	}
	description := read("generic.toml")
	description.Name = cmp.Or(core.SanitizeLine(args[1]), description.Name)
	hook.Run(describe.Agent(description))
}
