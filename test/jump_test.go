package test

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// waiter opens a named window, in a session that it makes if need be, with an agent that has stood so for some minutes.
func (r *rig) waiter(session, name, status string, minutes int, message ...string) string {
	r.t.Helper()
	var pane string
	if r.run("tmux", "has-session", "-t", "="+session).code == 0 {
		pane = r.window("-t", session+":", "-n", name)
	} else {
		pane = r.tmux("new-session", "-d", "-s", session, "-n", name, "-P", "-F", "#{pane_id}")
	}
	if status == "unseen" {
		r.report("--agent", "job", pane, "working")
		status = "idle"
	}
	// As from an adapter, whose dialog a glance does not clear.
	r.ok("env", "AGENT_STATE_HANDOVER="+`{"Version":2,"Pane":"`+pane+`","Agent":"job","Reporter":"agent","At":`+strconv.FormatInt(time.Now().UnixMicro(), 10)+
		`,"State":`+map[string]string{"idle": "1", "working": "2", "blocked": "3"}[status]+`,"Message":`+strconv.Quote(strings.Join(message, ""))+`}`, "agent-report")
	r.tmux("set", "-p", "-t", pane, "@agent_since", strconv.FormatInt(time.Now().Unix()-int64(60*minutes), 10))
	r.ok("agent-heartbeat", "--look") // it has not heard of that, and the board knows only what it does
	return pane
}

// wantAt polls until the client shows a pane in a session.
func (c *client) wantAt(session, pane string) {
	c.r.t.Helper()
	eventually(c.r.t, "what the client shows", session+" "+pane, func() string {
		return strings.TrimSpace(c.r.tmux("list-clients", "-F", "#{?#{==:#{client_name},"+c.name+"},#{session_name} #{pane_id},}"))
	})
}

const prefix = "\x02"

func TestNextGoesThroughThoseThatWaitAndThenBack(t *testing.T) {
	r := newRig(t)
	done := r.waiter("main", "done", "unseen", 30)
	recent := r.waiter("main", "recent", "blocked", 1)
	oldest := r.waiter("other", "oldest", "blocked", 9)
	r.waiter("other", "busy", "working", 60)
	c := r.attach("main")
	for _, stop := range [][2]string{{"other", oldest}, {"main", recent}, {"main", done}, {"other", oldest}} {
		c.press(prefix + "a")
		c.wantAt(stop[0], stop[1])
	}
	r.want(done, "#{@agent_unseen}", "")
	r.report(recent, "working")
	c.press(prefix + "a")
	c.wantAt("main", "%0")

	r.report(oldest, "working")
	c.press(prefix + "a")
	eventually(t, "told why nothing moved", true, func() bool { return strings.Contains(c.received(), "no other agent is waiting") })
	c.wantAt("main", "%0")
}

func TestNextMovesOnlyTheClientThatAskedAndKeepsItsSession(t *testing.T) {
	r := newRig(t)
	blocked := r.waiter("main", "api", "blocked", 1)
	beside := r.split(blocked)
	r.tmux("resize-pane", "-Z", "-t", beside)
	r.tmux("new-session", "-d", "-t", "main", "-s", "twin")
	asking, other := r.attach("twin"), r.attach("main")
	asking.press(prefix + "a")
	asking.wantAt("twin", blocked)
	other.wantAt("main", "%0")
}

func TestFocusStaysInTheClientsSession(t *testing.T) {
	r := newRig(t)
	web := r.waiter("main", "web", "idle", 1)
	c := r.attach("main")
	r.tmux("new-session", "-d", "-t", "main", "-s", "twin") // the newer one, which tmux would choose
	r.ok("env", "TMUX_PANE=", "agent-state", "focus", "web")
	c.wantAt("main", web)
}

func TestFocusFindsAnAgentByPaneOrName(t *testing.T) {
	r := newRig(t)
	api, first, second := r.waiter("other", "api", "idle", 1), r.waiter("main", "web", "idle", 1), r.waiter("main", "web", "idle", 1)
	if got := r.ok("agent-state", "focus", "api"); !strings.Contains(got, "tmux attach -t "+api) {
		t.Errorf("with no client: %q", got)
	}
	c := r.attach("main")
	r.ok("agent-state", "focus", "api")
	c.wantAt("other", api)
	r.ok("agent-state", "focus", second)
	c.wantAt("main", second)
	r.exits(1, "fits 3 agents", r.run("agent-state", "focus", "job"))
	r.exits(5, "agent-state list", r.run("agent-state", "focus", "ap"))
	r.exits(5, "agent-state list", r.run("agent-state", "focus", "%0"))

	r.ok("agent-state", "focus", "web")
	c.wantAt("main", first)
	r.tmux("set", "-p", "-t", second, "@agent_label", "shop")
	mentions(t, r.ok("agent-state", "mute", "shop"), second)
	mentions(t, r.ok("agent-state", "explain", "api"), api)
	r.tmux("set", "-p", "-t", second, "@agent_label", "api")
	mentions(t, r.ok("agent-state", "mute", "api"), api)
	mentions(t, r.refused("mute", "job"), "fits 3 agents")
}

func TestFocusEntersANeovimTerminal(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil {
		t.Skip("Neovim is not installed")
	}
	r := newRig(t)
	agent := r.newStandIn("claude")
	agent.await(r.window(nvim, "--clean", "-c", "terminal "+agent.commandLine(), "-c", "file the-agent", "-c", "tabnew notes"))
	agent.status("waiting", "permission prompt")
	agent.hook("PermissionRequest", bash("make"))
	agent.show("seen in the terminal buffer")
	r.wantState(agent.pane, "blocked")
	if got := r.run("agent-state", "reply", agent.pane, "1"); !strings.Contains(got.stderr, "inside Neovim") {
		t.Errorf("reply: %+v, want a refusal", got)
	}
	c := r.attach("main")
	r.ok("agent-state", "focus", "claude")
	c.wantAt("main", agent.pane)
	eventually(t, "buffer shown", true, func() bool {
		return strings.Contains(r.tmux("capture-pane", "-p", "-t", agent.pane), "seen in the terminal buffer")
	})
}

// wantKeys polls until these are our keys, each as KEY=COMMAND.
func (r *rig) wantKeys(want string) {
	r.t.Helper()
	eventually(r.t, "keys", want, func() string {
		var keys []string
		for line := range strings.Lines(r.tmux("list-keys")) {
			if _, rest, ours := strings.Cut(line, "/bin/agent-state "); ours {
				keys = append(keys, strings.Fields(line)[3]+"="+strings.Trim(strings.Fields(rest)[0], `"`))
			}
		}
		slices.Sort(keys)
		return strings.Join(keys, " ")
	})
}

func TestKeysAreBoundOnlyWhereFreeAndFollowTheOptions(t *testing.T) {
	r := bareRig(t)
	r.start("bind a display-message mine", "set -g @agent_key_board B", sourceLine())
	r.wantKeys("B=board")
	for _, step := range [][3]string{
		{"next", "^g", "B=board C-g=next"}, {"board", "off", "C-g=next"}, {"next", "c", ""}, {"next", "N", "N=next"}, {"next", "no-such-key", ""}, {"next", "", ""},
	} {
		r.tmux("set", "-g", "@agent_key_"+step[0], step[1])
		r.wantKeys(step[2])
	}
	if keys := r.binding("a") + r.binding("c"); !strings.Contains(keys, "mine") || !strings.Contains(keys, "new-window") {
		t.Errorf("a key that was in use has changed: %s", keys)
	}
}

func TestKeysSetAfterTheFileWorkFromAnOddPath(t *testing.T) {
	r := bareRig(t)
	conf, err := os.ReadFile(built + "/agents.conf")
	must(t, err)
	path := r.write("it's $a b/agents.conf", string(conf))
	must(t, os.Symlink(built+"/bin", r.path("it's $a b/bin")))
	r.start("source-file "+quote(path), "set -g @agent_key_next N")
	r.wantKeys("A=board N=next")
	r.tmux("unbind", "-T", "prefix", "N")
	r.tmux("source-file", path)
	r.wantKeys("A=board N=next")

	blocked := r.waiter("main", "api", "blocked", 1)
	c := r.attach("main")
	c.press(prefix + "N")
	c.wantAt("main", blocked)
	c.press(prefix + "A")
	eventually(t, "board shown", true, func() bool { return strings.Contains(c.received(), "1 blocked") })
}

// openScratch opens a popup on the client that is attached to a session named scratch.
func (c *client) openScratch() {
	c.r.t.Helper()
	attach := "tmux -S " + quote(c.r.socket) + " attach-session -t scratch"
	if c.r.format("%0", "#{pane_modal_flag}") != "" { // a popup may be a pane, in which tmux refuses to nest
		attach = "TMUX= " + attach
	}
	c.r.tmux("bind", "P", "display-popup", "-w", "90%", "-h", "90%", attach)
	c.press(prefix + "P")
	c.r.want("scratch:", "#{session_attached}", "1")
}

func TestAJumpFromAPopupClosesItAndMovesTheClientBelow(t *testing.T) {
	t.Parallel()
	for name, jump := range map[string]func(*client){
		"next":  func(c *client) { c.press(prefix + "a") },
		"focus": func(c *client) { c.press("agent-state focus api\r") },
		"board": func(c *client) {
			c.press(prefix + "A")
			wantText(c.r.t, "the board", "1 blocked", c.received)
			c.press("\r")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			blocked := r.waiter("main", "api", "blocked", 1)
			r.tmux("new-session", "-d", "-s", "scratch")
			elsewhere := r.tmux("new-session", "-d", "-s", "other", "-P", "-F", "#{pane_id}")
			c := r.attach("main")
			c.openScratch()
			other := r.attach("other")
			jump(c)
			c.wantAt("main", blocked)
			eventually(t, "clients", "main\nother", func() string { return r.tmux("list-clients", "-F", "#{session_name}") })
			other.wantAt("other", elsewhere)

			r.report(blocked, "working")
			c.press(prefix + "a") // a popup that was still open would take these keys
			c.wantAt("main", "%0")
		})
	}
}

func TestAJumpWithinAPopupsSessionKeepsThePopup(t *testing.T) {
	r := newRig(t)
	r.tmux("new-session", "-d", "-s", "scratch")
	blocked := r.waiter("scratch", "api", "blocked", 1)
	c := r.attach("main")
	c.openScratch()
	c.press(prefix + "a")
	r.want("scratch:", "#{pane_id} #{session_attached}", blocked+" 1")
	c.wantAt("main", r.format("%0", "#{?window_modal_pane,#{window_modal_pane},#{pane_id}}"))
}
