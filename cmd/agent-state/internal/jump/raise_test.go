package jump

import (
	"reflect"
	"strings"
	"testing"

	"tmux-agent-state/tmux"
)

func TestEachTerminalIsRaisedItsOwnWay(t *testing.T) {
	const (
		tty   = "/dev/pts/7"
		x11   = "DISPLAY=:71 WINDOWID=42 "
		kitty = "KITTY_WINDOW_ID=3 KITTY_LISTEN_ON=unix:k "
	)
	xdotool := strings.Fields("xdotool windowactivate 42")
	for name, test := range map[string]struct {
		env  string
		want [][]string
	}{
		"X11":      {x11, [][]string{xdotool}},
		"iTerm2":   {"TERM_PROGRAM=iTerm.app", [][]string{{"osascript", "-e", ttyScripts["iTerm.app"], "--", tty}}},
		"Terminal": {"TERM_PROGRAM=Apple_Terminal", [][]string{{"osascript", "-e", ttyScripts["Apple_Terminal"], "--", tty}}},
		"kitty": {
			x11 + kitty + "TERM=xterm-kitty",
			[][]string{strings.Fields("kitty @ --to unix:k focus-window --match id:3"), xdotool},
		},
		"kitty, no socket":   {x11 + "KITTY_WINDOW_ID=3 TERM=xterm-kitty", [][]string{xdotool}},
		"started from kitty": {x11 + kitty, [][]string{xdotool}},
		"WezTerm": {
			x11 + "TERM_PROGRAM=WezTerm WEZTERM_PANE=0",
			[][]string{strings.Fields("wezterm cli --no-auto-start activate-pane --pane-id 0")},
		},
		"another macOS app": {
			"TERM_PROGRAM=ghostty __CFBundleIdentifier=com.mitchellh.ghostty",
			[][]string{{"open", "-b", "com.mitchellh.ghostty"}},
		},
		"inside another tmux": {env: x11 + "TERM_PROGRAM=tmux"},
		"VS Code":             {env: x11 + "TERM_PROGRAM=vscode"},
		"no display":          {env: "WINDOWID=42"},
		"not a window":        {env: "DISPLAY=:71 WINDOWID=--help"},
	} {
		env := map[string]string{}
		for entry := range strings.FieldsSeq(test.env) {
			variable, value, _ := strings.Cut(entry, "=")
			env[variable] = value
		}
		got := raiseCommands(tmux.Client{TTY: tty, Term: env["TERM"]}, func(variable string) string { return env[variable] })
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestEachAppleScriptNamesItsOwnTerminal(t *testing.T) {
	for terminal, id := range map[string]string{"iTerm.app": "com.googlecode.iterm2", "Apple_Terminal": "com.apple.Terminal"} {
		if !strings.Contains(ttyScripts[terminal], `application id "`+id+`"`) {
			t.Errorf("the script for %s does not name %s", terminal, id)
		}
	}
}
