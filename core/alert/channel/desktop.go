package channel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"tmux-agent-state/core/paths"
)

// maxDesktopBody is far more than a notification shows at first, since most can be unfolded.
const maxDesktopBody = 2000

// desktop uses the session bus where there is one, and else the programs of macOS.
func (d *Delivery) desktop(ctx context.Context) (string, error) {
	if address := d.busAddress(); address != "" && runtime.GOOS != "darwin" {
		return d.freedesktop(ctx, address)
	}
	err := errors.New("there is no desktop session: neither DBUS_SESSION_BUS_ADDRESS nor $XDG_RUNTIME_DIR/bus is there")
	for _, words := range [][]string{d.terminalNotifier(), d.osascript()} {
		if _, found := d.env.Find(words[0]); found {
			if err = d.env.Run(ctx, nil, words...); err == nil {
				return words[0], nil
			}
		}
	}
	return "", err
}

// terminalNotifier reads a value as a property list unless a backslash, which it removes, comes first.
func (d *Delivery) terminalNotifier() []string {
	click := "/usr/bin/env"
	for _, word := range append([]string{fmt.Sprintf("TMUX=%s,%d,-1", d.Server.Socket, d.Server.PID)}, d.focus()...) {
		click += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return []string{"terminal-notifier", "-title", `\` + d.Title(), "-message", `\` + d.Body(maxDesktopBody), "-execute", click}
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
