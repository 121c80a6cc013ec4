package channel

import (
	"cmp"
	"os"
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/program"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

var desktopVariables = []string{"DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "PULSE_SERVER", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"}

// environment holds what a player or a notifier needs, since the heartbeat may be from a login long past.
// The agent knows best which sound it was given, and a local client which desktop the person sits at. Next comes tmux.
func (d *Delivery) environment() program.Env {
	global := d.TmuxEnv
	env := program.Env{"PATH": os.Getenv("PATH")}
	if path := global["PATH"]; path != "" && path != env["PATH"] {
		env["PATH"] += ":" + path
	}
	take := func(names []string, pid int) {
		best := core.Getenv(func(string) string { return "" })
		if pid != 0 {
			best = proc.Env(pid)
		}
		for _, name := range names {
			if value := cmp.Or(best(name), global[name]); value != "" {
				env[name] = value
			}
		}
	}
	var local tmux.Client
	if i := slices.IndexFunc(d.Clients, isLocal); i >= 0 {
		local = d.Clients[i]
	}
	take(stream.SoundVariables, d.Panes[0].Owner.PID)
	take(desktopVariables, local.PID)
	return env
}

// isLocal reports whether a client did not come over ssh.
func isLocal(client tmux.Client) bool { return !proc.OverSSH(client.PID) }
