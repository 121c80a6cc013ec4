package test

import (
	"os"
	"strings"
	"testing"
)

// standInRaisers stands in for each program that raises a window. They write how they were run in ~/raised.
func (r *rig) standInRaisers() {
	for _, name := range []string{"xdotool", "kitty", "wezterm"} {
		r.script(name, `echo "$DISPLAY$WEZTERM_UNIX_SOCKET `+name+` $*" >>~/raised`)
	}
	r.script("osascript", `printf %s "$2" >~/script; shift 2; echo " osascript $*" >>~/raised`)
}

func (r *rig) focusFromOutside(pane string) result {
	return r.run("env", "-u", "TMUX", "-u", "TMUX_PANE", "agent-state", "focus", pane)
}

func TestFocusFromOutsideRaisesTheClientsWindow(t *testing.T) {
	t.Parallel()
	const x11, kitty = "DISPLAY=:71 WINDOWID=42 ", "KITTY_WINDOW_ID=3 KITTY_LISTEN_ON=unix:k "
	for name, test := range map[string]struct{ env, want, script string }{
		"X11":     {env: x11, want: ":71 xdotool windowactivate 42\n"},
		"iTerm2":  {env: "TERM_PROGRAM=iTerm.app", want: " osascript -- TTY\n", script: "com.googlecode.iterm2"},
		"kitty":   {env: x11 + kitty + "TERM=xterm-kitty", want: ":71 kitty @ --to unix:k focus-window --match id:3\n:71 xdotool windowactivate 42\n"},
		"WezTerm": {env: x11 + "TERM_PROGRAM=WezTerm WEZTERM_PANE=0 WEZTERM_UNIX_SOCKET=w", want: ":71w wezterm cli --no-auto-start activate-pane --pane-id 0\n"},
		"ssh":     {env: x11 + "SSH_TTY=/dev/pts/9"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.standInRaisers()
			env := strings.Fields(test.env)
			if strings.Contains(test.env, "xterm-kitty") { // few machines have its terminfo
				r.ok("tic", "-o", r.path(".terminfo"), r.write("kitty.info", "xterm-kitty|kitty,\n\tuse=xterm-256color,\n"))
				_ = os.Symlink("x", r.path(".terminfo/78")) // some builds of ncurses name that folder in hex, and then tic may have made it
			}
			pane, c := r.waiter("main", "api", "idle", 1), r.attach("main", env...)
			if got := r.focusFromOutside(pane); got != (result{}) {
				t.Errorf("focus: %+v", got)
			}
			c.wantAt("main", pane)
			if got, want := r.read("raised"), strings.ReplaceAll(test.want, "TTY", c.name); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			mentions(t, r.read("script"), test.script)
			omits(t, r.read("script"), c.name)
		})
	}
}

func TestFocusInAPaneRaisesNothing(t *testing.T) {
	r := newRig(t)
	r.standInRaisers()
	pane, c := r.waiter("main", "api", "idle", 1), r.attach("main", "DISPLAY=:71", "WINDOWID=42")
	r.ok("agent-state", "focus", pane)
	c.wantAt("main", pane)
	omits(t, r.read("raised"), "xdotool")
}

func TestAFailureToRaiseDoesNotFailTheJump(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{"exit 1": "xdotool: exit status 1", "sleep 600": "xdotool did not end in time"} {
		t.Run(body, func(t *testing.T) {
			r := newRig(t)
			r.script("xdotool", body)
			pane, c := r.waiter("main", "api", "idle", 1), r.attach("main", "DISPLAY=:71", "WINDOWID=42")
			if got := r.focusFromOutside(pane); got.code != 0 || !strings.Contains(got.stderr, want) {
				t.Errorf("got %+v, want success and %q", got, want)
			}
			c.wantAt("main", pane)
			r.wantLog(want)
		})
	}
}
