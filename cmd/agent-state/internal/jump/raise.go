package jump

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/program"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

const raiseDeadline = 3 * time.Second

// scripted holds, by TERM_PROGRAM, the applications of ttyScripts.
var scripted = map[string]string{"iTerm.app": "com.googlecode.iterm2", "Apple_Terminal": "com.apple.Terminal"}

// ttyScripts holds, by TERM_PROGRAM, AppleScript that shows the tab whose tty is its argument.
var ttyScripts = map[string]string{
	"iTerm.app": `on run argv
	tell application id "com.googlecode.iterm2"
		repeat with aWindow in windows
			repeat with aTab in tabs of aWindow
				repeat with aSession in sessions of aTab
					if tty of aSession is (item 1 of argv) then
						select aSession
						select aTab
						select aWindow
						activate
						return
					end if
				end repeat
			end repeat
		end repeat
	end tell
end run`,
	"Apple_Terminal": `on run argv
	tell application id "com.apple.Terminal"
		repeat with aWindow in windows
			repeat with aTab in tabs of aWindow
				if tty of aTab is (item 1 of argv) then
					set selected of aTab to true
					set miniaturized of aWindow to false
					set index of aWindow to 1
					activate
					return
				end if
			end repeat
		end repeat
	end tell
end run`,
}

// Raise brings a client's terminal window to the front, if it is on this machine and we know a way.
// The programs for that are looked for on the client's PATH, and then on ourPath.
func Raise(ctx context.Context, client Client, ourPath string) error {
	if client.below != nil {
		client = *client.below // a popup has no window of its own
	}
	if client.Name == "" || proc.OverSSH(client.PID) {
		return nil
	}
	// A click has neither the PATH nor the display of the person's shell.
	getenv, env := proc.Env(client.PID), program.Env{}
	env["PATH"] = getenv("PATH") + ":" + ourPath
	for _, name := range []string{"DISPLAY", "XAUTHORITY", "WEZTERM_UNIX_SOCKET"} {
		if value := getenv(name); value != "" {
			env[name] = value
		}
	}
	run := func(command ...string) error { // one that hangs, as on a prompt for permission, must leave the next its time
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), raiseDeadline)
		defer cancel()
		return env.Run(ctx, nil, command...)
	}
	var failures []error
	for _, command := range raiseCommands(client.Client, getenv) {
		switch err := run(command...); {
		case err == nil:
		case command[0] == "osascript" && run("open", "-b", scripted[getenv("TERM_PROGRAM")]) == nil: // it needs no permission
			failures = append(failures, fmt.Errorf("raised the terminal, but could not choose its tab (%w); "+
				"allow that in System Settings > Privacy & Security > Automation", err))
		default:
			failures = append(failures, fmt.Errorf("could not raise the terminal's window: %w", err))
		}
	}
	return errors.Join(failures...)
}

// raiseCommands returns the commands that select a client's tab and raise its window, in that order.
// A terminal passes on the variables of the one that started it, so no single variable says which it is.
func raiseCommands(client tmux.Client, getenv core.Getenv) [][]string {
	var commands [][]string
	terminal, window := getenv("TERM_PROGRAM"), getenv("WINDOWID")
	switch {
	case client.InTmux() || terminal == "tmux": // its variables are of whichever terminal started the outer server
		return nil
	case client.InControlMode(): // its tty is not that of the window in which the pane shows
	case strings.Contains(client.Term+client.TermType, "kitty"):
		if id, socket := getenv("KITTY_WINDOW_ID"), getenv("KITTY_LISTEN_ON"); isNumber(id) && socket != "" {
			commands = append(commands, []string{"kitty", "@", "--to", socket, "focus-window", "--match", "id:" + id})
		}
	case ttyScripts[terminal] != "":
		return [][]string{{"osascript", "-e", ttyScripts[terminal], "--", client.TTY}}
	case terminal == "WezTerm" && isNumber(getenv("WEZTERM_PANE")):
		commands = append(commands, []string{"wezterm", "cli", "--no-auto-start", "activate-pane", "--pane-id", getenv("WEZTERM_PANE")})
	}
	switch application := getenv("__CFBundleIdentifier"); {
	case application != "":
		commands = append(commands, []string{"open", "-b", application})
	case terminal == "WezTerm" || terminal == "vscode": // they set no WINDOWID, so this one is another terminal's
	case isNumber(window) && window != "0" && getenv("DISPLAY") != "":
		commands = append(commands, []string{"xdotool", "windowactivate", window})
	}
	return commands
}

func isNumber(text string) bool {
	_, err := strconv.ParseUint(text, 10, 64)
	return err == nil
}
