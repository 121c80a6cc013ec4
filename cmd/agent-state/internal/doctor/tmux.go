package doctor

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	agentstate "tmux-agent-state"
	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/install"
	"tmux-agent-state/cmd/agent-state/internal/tmuxconf"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

const tmuxDeadline = 5 * time.Second

func (r *Report) checkTmux() {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	version, err := tmux.Version(ctx)
	if err != nil {
		r.fail("tmux", err.Error(), "install tmux 3.2 or later, and put it on your PATH")
		return
	}
	server, _ := tmux.Current()
	origin, running, err := server.Origin(ctx)
	switch {
	case !tmux.Supported(version):
		r.fail("tmux", version+" is too old", "install tmux 3.2 or later")
	case err != nil:
		r.fail("tmux", err.Error(), "restart the tmux server; one that is older than the tmux on your PATH may not answer it")
	case !running:
		r.warn("tmux", version+", but no server is running, so the tabs were not checked", "run doctor inside tmux")
	case !tmux.Supported(origin.Version):
		r.fail("tmux", "the running server, "+origin.Version+", is too old", "restart it")
	default:
		r.ok("tmux", origin.Version)
	}
	home, _ := server.Option(ctx, "@agent_home")
	r.checkTmuxConf(home != "")
	switch {
	case running && home == "":
		r.fail("tabs", "the running tmux has not read agents.conf",
			"agent-state install; if this comes back when tmux restarts, look for an error in your tmux.conf, or a tmux -f")
	case running:
		r.checkTabs(ctx, server)
		r.checkHooks(ctx, origin.Server)
		for _, fault := range server.KeyFaults(ctx) {
			r.warn("keys", fault.Problem, fault.Fix)
		}
	}
}

func (r *Report) checkTmuxConf(loaded bool) {
	switch conf := install.TmuxConf(); {
	case strings.HasPrefix(conf.Text, dotfile.BOM):
		r.fail("tmux.conf", conf.Path+" starts with a byte-order mark, so tmux rejects it", "save it as UTF-8 without one")
	case install.Loads(conf.Text):
		r.ok("tmux.conf", conf.Path)
	case tmuxconf.HasPlugin(conf.Text):
		r.ok("tmux.conf", conf.Path+", through TPM")
	case loaded:
		r.warn("tmux.conf", conf.Path+" does not load agents.conf, so the marks may end with this server", "agent-state install, unless another file loads it")
	default:
		r.fail("tmux.conf", conf.Path+" does not load agents.conf", "agent-state install, or add: "+install.TmuxLine())
	}
}

func (r *Report) checkTabs(ctx context.Context, server tmux.Server) {
	lines, err := server.StatusLines(ctx)
	if err != nil {
		r.fail("tabs", err.Error(), "try again")
		return
	}
	before := len(r.Checks)
	for _, line := range lines {
		switch {
		case line.Bypassed:
			r.warn("tabs", fmt.Sprintf("session %q is attached in control mode, as by iTerm2's tmux -CC, whose tabs have no mark", line.Session),
				"attach without -CC to see the marks; the sounds and agent-state list work either way")
		case !line.Shown:
			r.warn("tabs", fmt.Sprintf("session %q has no status line", line.Session), fmt.Sprintf("tmux set -t %q status on", line.Session))
		case line.Marked:
		case line.Wrappable:
			r.fail("tabs", fmt.Sprintf("session %q draws its tabs without the mark", line.Session), "agent-state install")
		default:
			r.fail("tabs", fmt.Sprintf("session %q has a status-format of its own, with no mark", line.Session),
				"put #{E:@agent_mark} inside its #{W:…} loop")
		}
	}
	if len(r.Checks) == before {
		r.ok("tabs", "the mark is drawn in every session")
	}
}

func (r *Report) checkHooks(ctx context.Context, server tmux.Server) {
	hooks, _ := server.Hooks(ctx)
	var missing, taken []string
	for _, match := range regexp.MustCompile(`(?m)^set -ogq '([^']+)'`).FindAllStringSubmatch(string(agentstate.Conf), -1) {
		if i := slices.IndexFunc(hooks, func(hook tmux.Hook) bool { return hook.Name == match[1] }); i < 0 {
			missing = append(missing, match[1])
		} else if !hooks[i].Ours() {
			taken = append(taken, match[1])
		}
	}
	switch {
	case len(taken) > 0:
		r.fail("tmux hooks", "held by another command: "+strings.Join(taken, ", "), "give that hook another index, and restart tmux")
	case len(missing) > 0:
		r.fail("tmux hooks", "missing: "+strings.Join(missing, ", "),
			"a `set-hook -g` with no index clears the others: give yours one, or load us after it; then agent-state install")
	case wake.Running(server):
		r.ok("tmux hooks", "in place; the heartbeat is running")
	default:
		r.ok("tmux hooks", "in place; the heartbeat starts when an agent does")
	}
}
