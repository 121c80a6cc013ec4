package channel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"

	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/core/plumbing/shell"
)

// maxDesktopBody is far more than a notification shows at first, since most can be unfolded.
const maxDesktopBody = 2000

// notAllowed is the exit status of terminal-notifier 3 when it has no permission to notify.
const notAllowed = 3

// desktop uses the session bus where there is one, and else the programs of macOS.
func (d *Delivery) desktop(ctx context.Context) (string, error) {
	if address := d.busAddress(); address != "" && runtime.GOOS != "darwin" {
		return d.freedesktop(ctx, address)
	}
	var err error
	if _, found := d.env.Find("terminal-notifier"); found {
		if d.askByNotifier(ctx) {
			return "terminal-notifier", nil
		}
		if err = d.env.Run(ctx, nil, d.terminalNotifier(d.Body(maxDesktopBody))...); err == nil {
			return "terminal-notifier", nil
		}
		// osascript cannot stand in here: without permission it shows nothing, and succeeds.
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == notAllowed {
			return "", errors.New("macOS does not let terminal-notifier notify; allow it in System Settings > Notifications, or run: terminal-notifier -diagnose")
		}
	}
	if _, found := d.env.Find("osascript"); !found {
		return "", cmp.Or(err, errors.New("there is no desktop session: neither DBUS_SESSION_BUS_ADDRESS nor $XDG_RUNTIME_DIR/bus is there"))
	}
	if failure := d.env.Run(ctx, nil, d.osascript()...); failure != nil {
		return "", cmp.Or(err, failure)
	}
	return "osascript", err
}

// terminalNotifier reads a value as a property list unless a backslash, which it removes, comes first.
func (d *Delivery) terminalNotifier(body string) []string {
	click := "/usr/bin/env"
	for _, word := range append([]string{fmt.Sprintf("TMUX=%s,%d,-1", d.Server.Socket, d.Server.PID)}, d.focus()...) {
		click += " " + shell.Quote(word)
	}
	return []string{"terminal-notifier", "-title", `\` + d.Title(), "-message", `\` + body, "-execute", click}
}

// osascript gets the text as arguments, so that it is never part of the script.
func (d *Delivery) osascript() []string {
	return []string{"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
		"--", d.Title(), d.Body(maxDesktopBody)}
}

// focus is the command that a click runs.
func (d *Delivery) focus() []string {
	return []string{paths.Program("agent-state"), "focus", d.Panes[0].ID}
}
