package test

import "testing"

// Where popups are panes, one keeps the others of its window from being selected.
func TestAJumpFromAPopupReachesAPaneBeneathIt(t *testing.T) {
	t.Parallel()
	for name, jump := range map[string]func(*client){
		"scratch": func(c *client) {
			c.openScratch()
			c.press(prefix + "a")
		},
		"board": func(c *client) {
			c.press(prefix + "A")
			wantText(c.r.t, "the board", "1 blocked", c.received)
			c.press("\r")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.tmux("new-session", "-d", "-s", "scratch")
			blocked := r.split("%0")
			c := r.attach("main")
			c.focus(false) // a look would end what a script has reported
			r.report(blocked, "blocked")
			jump(c)
			c.wantAt("main", blocked)
			r.want(blocked, "#{window_panes}", "2")
		})
	}
}
