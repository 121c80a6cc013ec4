package doctor

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	agentstate "tmux-agent-state"
	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/install"
	"tmux-agent-state/cmd/agent-state/internal/tmuxconf"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

func (r *Report) checkTmux() {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	version, err := tmux.Version(ctx)
	if err != nil {
		r.fail("tmux", err.Error(), "install tmux 3.2 or later, and put it on your PATH")
		return
	}
	server, _ := store.Current()
	info, running, err := server.Info(ctx)
	switch {
	case !tmux.Supported(version):
		r.fail("tmux", version+" is too old", "install tmux 3.2 or later")
	case tmux.Forbidden(err):
		r.fail("tmux", err.Error(), "run doctor as the server's user, and outside any sandbox, such as that of Codex")
	case err != nil:
		r.fail("tmux", err.Error(), "restart the tmux server; one that is older than the tmux on your PATH may not answer it")
	case !running:
		r.warn("tmux", version+", but no server is running, so the tabs were not checked", "run doctor inside tmux")
	case !tmux.Supported(info.Version):
		r.fail("tmux", "the running server, "+info.Version+", is too old", "restart it")
	default:
		r.ok("tmux", info.Version)
	}
	home, _ := server.Option(ctx, "@agent_home")
	r.checkTmuxConf(home != "")
	if conf := install.ByobuConf(); conf.Exists && !install.Loads(conf.Text) && !tmuxconf.HasPlugin(conf.Text) {
		r.warn("byobu", conf.Path+" does not load agents.conf, so byobu starts with no marks",
			"agent-state install, or add: "+install.TmuxLine())
	}
	switch {
	case running && home == "":
		r.fail("tabs", "the running tmux has not read agents.conf",
			"agent-state install; if this comes back when tmux restarts, look for an error in your tmux.conf, or a tmux -f")
	case running:
		r.checkTabs(ctx, server)
		r.checkHooks(ctx, info.Server)
		r.checkHeartbeat(info.Server)
		r.checkFolders(info.Env)
		for _, fault := range display.KeyFaults(ctx, server) {
			r.warn("keys", fault.Problem, fault.Fix)
		}
		for _, fault := range display.OptionFaults(ctx, server, string(agentstate.Conf)) {
			r.warn("options", fault.Problem, fault.Fix)
		}
		for _, fault := range display.StripFaults(ctx, server) {
			r.warn("strip", fault.Problem, fault.Fix)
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
	lines, err := display.StatusLines(ctx, server)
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
			r.fail("tabs", line.OwnFormat().Problem, line.OwnFormat().Fix)
		}
	}
	if len(r.Checks) == before {
		r.ok("tabs", "the mark is drawn in every session")
	}
}

func (r *Report) checkHooks(ctx context.Context, server tmux.Server) {
	hooks, _ := display.Hooks(ctx, server)
	var missing, taken []string
	for _, match := range regexp.MustCompile(`(?m)^set -ogqF? '([^']+)'`).FindAllStringSubmatch(string(agentstate.Conf), -1) {
		if i := slices.IndexFunc(hooks, func(hook display.Hook) bool { return hook.Name == match[1] }); i < 0 {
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
	default:
		r.ok("tmux hooks", "in place")
	}
}

func (r *Report) checkHeartbeat(server tmux.Server) {
	switch pid, stopped := stream.Stopped(server); {
	case stopped:
		r.warn("heartbeat", "it is stopped, so the dots are stale", fmt.Sprintf("run: kill -CONT %d", pid))
	case stream.Try(server, stream.Call{}):
		r.ok("heartbeat", "running")
	default:
		r.ok("heartbeat", "not running; it starts when an agent does")
	}
}

// checkFolders compares our folders with those of the server, whose environment the heartbeat and the reports go by.
func (r *Report) checkFolders(env map[string]string) {
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		ours, theirs := paths.XDG(name, os.Getenv), paths.XDG(name, func(variable string) string { return env[variable] })
		if ours != theirs {
			r.warn("folders", fmt.Sprintf("tmux uses %s, and this shell %s", theirs, ours), fmt.Sprintf("put `set-environment -g %s %s` in tmux.conf, and reload it", name, tmux.Quote(ours)))
		}
	}
}
