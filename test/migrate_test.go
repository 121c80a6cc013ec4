package test

import (
	"os"
	"testing"
)

func TestMigrationFromTheShellVersion(t *testing.T) {
	r := bareRig(t)
	const (
		oldLine   = "if-shell '[ -f ~/.config/tmux/agents.conf ]' 'source-file ~/.config/tmux/agents.conf' # agents\n"
		oldPlugin = "// calls agent-report.sh"
		oldScript = "#!/bin/sh\n# usage: agent-report.sh <pane_id> <state>\n"
	)
	oldHooks := func(dir string) string {
		return `{"hooks":{"Stop":[{"matcher":"","hooks":[{"command":"bash ` + r.home + "/.config/" + dir + `/scripts/hook-adapter.sh Stop"},` +
			`{"command":"bash ~/scripts/hook-adapter.sh Stop"}]}]}}`
	}
	r.write(claudeSettings, oldHooks("tmux"))
	r.write(codexHooks, oldHooks("agent-state"))
	conf := r.write(".config/tmux/tmux.conf", "set -g mouse on\n# tmux agent-state notifier — sourced last\n"+oldLine)
	r.write(".config/tmux/agents.conf", `set-hook -g after-select-window 'run -b "~/.config/tmux/scripts/agent-status.sh"'
set -g status-right '#(~/.config/tmux/scripts/agent-status.sh)%R'`)
	plugins := []string{r.write(".config/opencode/plugins/gentle-agent-state.js", oldPlugin), r.write(".pi/agent/extensions/tmux-agent-state.ts", oldPlugin)}
	script := r.write(".config/tmux/scripts/agent-report.sh", oldScript)
	must(t, os.Chmod(script, 0o755))
	r.startFromHome()

	mentions(t, r.install("--with-claude"), "shell version", "--migrate", conf+"\n", plugins[0], plugins[1])
	mentions(t, r.read(claudeSettings), "tmux/scripts/hook-adapter.sh")
	mentions(t, r.refused("doctor"), "--migrate")

	mentions(t, r.install("--migrate", "--with-claude", "--with-pi"), "still runs", r.path(codexHooks))
	omits(t, r.read(claudeSettings), "tmux/scripts/hook-adapter.sh")
	mentions(t, r.read(claudeSettings), "bash ~/scripts/hook-adapter.sh", "agent-hook-claude")
	r.wantFile(codexHooks, oldHooks("agent-state"))
	r.wantFile(plugins[0], oldPlugin)
	r.wantFile(plugins[1], "")
	omits(t, r.tmux("show-hooks", "-g"), "agent-status.sh")
	omits(t, r.tmux("show", "-g", "status-right"), "agent-status.sh")

	r.ok("sh", script, "%0", "working", "-a 'message'")
	r.want("%0", "#{@agent_state} #{@agent_msg}", "working -a 'message'")
	if got := r.run(script, "%0", "nonsense"); got != (result{}) {
		t.Errorf("the forwarder gave %+v", got)
	}

	omits(t, r.install("--migrate", "--all"), "still runs")
	r.uninstall()
	r.wantFile(conf, "set -g mouse on\n")
	r.wantFile(script, oldScript)
}
