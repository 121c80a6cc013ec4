package channel

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/alert/program"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/tmux"
)

var (
	soundVariables   = []string{"AGENT_SOUND_BLOCKED", "AGENT_SOUND_IDLE"}
	desktopVariables = []string{"DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "PULSE_SERVER", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"}
)

// environment mends our own, which came from whichever hook started us and may be bare or from a login long past.
// The agent knows best which sound it was given, and a local client which desktop the person sits at. Next comes tmux.
func (d *Delivery) environment() program.Env {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	global, _ := d.Server.Environment(ctx)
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
	take(soundVariables, d.Panes[0].Owner.PID)
	take(desktopVariables, local.PID)
	return env
}

// isLocal reports whether a client did not come over ssh.
func isLocal(client tmux.Client) bool {
	getenv := proc.Env(client.PID)
	return getenv("SSH_CONNECTION")+getenv("SSH_CLIENT")+getenv("SSH_TTY") == ""
}
