package test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

var (
	rule         = strings.Repeat("─", 60)
	claudeIdle   = "● Done.\n" + rule + "\n❯\u00a0\n" + rule + "\n  ? for shortcuts"
	claudeBusy   = rule + "\n❯\u00a0\n" + rule + "\n  esc to interrupt"
	claudeAsks   = rule + "\n Bash command\n╌╌╌╌\n make deploy\n╌╌╌╌\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n tab to amend · esc to cancel"
	codexIdle    = "• Done.\n\n› Ask Codex to do anything\n\n  ? for shortcuts"
	stopMoving   = `[ -z "$mover" ] || { kill $mover; wait $mover; } 2>/dev/null; mover=; `
	movingScreen = `(while :; do printf '\0337\033[H%s\0338' $((n += 1)); sleep 0.2; done) & mover=$!`
)

// shows has a stand-in for a link draw a title and a screen, which stands still or keeps moving.
func (s *standIn) shows(title, screen string, moving bool) {
	s.r.t.Helper()
	code := stopMoving + `printf '\033[2J\033[2H%s\033]2;%s\007' ` + quote(screen) + " " + quote(title)
	if moving {
		code += "; " + movingScreen
	}
	s.do(code)
}

// farClaude returns a stand-in for ssh that shows a working Claude Code.
func (r *rig) farClaude() *standIn {
	link := r.standIn("ssh", "-p", "2222", "me@devbox")
	link.shows("◐ Task", claudeBusy, true)
	r.wantState(link.pane, "working")
	return link
}

func TestAnAgentBehindSSHGetsDotsSoundsAndAReply(t *testing.T) {
	r := newRig(t)
	link := r.farClaude()
	link.shows("✳ Task", claudeAsks, false)
	r.want(link.pane, "#{@agent_state} #{@agent_name} #{@agent_msg}", "blocked claude Bash: make deploy")
	r.wantSounds(1)
	row := gjson.Get(r.ok("agent-state", "list", "--format", "json"), "agents.0")
	if row.Get("host").Str != "devbox" || row.Get("name").Str != "devbox" || row.Get("directory").Str != "" {
		t.Errorf("the list has %s", row)
	}
	for _, args := range [][]string{{"list"}, {"explain", link.pane}, {"doctor"}, {"reply", "devbox"}} {
		want := map[string]string{"list": "claude@devbox", "reply": "make deploy"}[args[0]]
		if want == "" {
			want = "claude on devbox, behind ssh"
		}
		wantText(t, args[0], want, func() string { return r.run("agent-state", args...).stdout })
	}
	if done := r.run("agent-state", "auto", link.pane, "on"); done.code == 0 || !strings.Contains(done.stderr, "only by its screen") {
		t.Errorf("auto on: %+v", done)
	}
	link.shows("◑ Task", claudeBusy, true)
	r.wantState(link.pane, "working")
	link.shows("✳ Task", claudeIdle, false)
	r.want(link.pane, "#{@agent_state} #{@agent_outcome} #{@agent_unseen}", "idle done 1")
	r.awaitSounds(2)
	must(t, syscall.Kill(link.pid, syscall.SIGKILL))
	r.wantState(link.pane, "")
}

func TestARemoteAgentThatIsKilledHasCrashed(t *testing.T) {
	r := newRig(t)
	link := r.farClaude()
	link.shows("◐ Task", rule+"\n❯ Killed\n$ "+rule+"\n  esc to interrupt", true) // the shell may well have a clock
	r.want(link.pane, "#{@agent_state}|#{@agent_outcome}", "|crashed")
}

func TestADialogThatAKilledAgentLeftIsNotAnswered(t *testing.T) {
	r := newRig(t)
	link := r.standIn("ssh", "devbox")
	asks := "  Would you like to run the following command?\n\n  $ make\n\n› 1. Yes\n  2. No\n\n  Press enter to confirm or esc to cancel"
	link.shows("[ ! ] Action Required | x", asks, false)
	r.wantState(link.pane, "blocked")
	link.do(`printf '\nKilled\n$ '`)
	if done := r.run("agent-state", "reply", link.pane, "1"); done.code == 0 || strings.Contains(done.stderr, "was sent, but") {
		t.Errorf("reply: %+v", done)
	}
	r.wantState(link.pane, "")
}

func TestASilentLinkHasNoDotAndLosesNoFinish(t *testing.T) {
	r := newRig(t)
	link := r.farClaude()
	link.do(stopMoving)
	r.want(link.pane, "#{@agent_state}|#{@agent_outcome}", "|")
	link.shows("✳ Task", claudeIdle, false)
	r.want(link.pane, "#{@agent_state} #{@agent_outcome}", "idle done")
	r.wantSounds(1)
}

func TestALinkThatGoesSilentAndThenEndsIsACrash(t *testing.T) {
	r := newRig(t)
	link := r.farClaude()
	link.do(stopMoving)
	r.wantState(link.pane, "")
	must(t, syscall.Kill(link.pid, syscall.SIGKILL))
	r.want(link.pane, "#{@agent_outcome}", "crashed")
}

func TestALinkWithNoAgentShowsNothingAndKeepsNoHeartbeat(t *testing.T) {
	r := newRig(t)
	var panes []string
	for title, screen := range map[string]string{
		"me@devbox: ~": claudeBusy, "⠋ npm install": "added 1 package", "notes.txt - VIM": claudeAsks,
	} {
		link := r.standIn("ssh", "devbox")
		link.shows(title, screen, true)
		panes = append(panes, link.pane)
	}
	local := r.standIn("less")
	local.shows("◐ Task", claudeBusy, true)
	eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
	for _, pane := range append(panes, local.pane) {
		r.wantState(pane, "")
	}
	wantText(t, "explain", "ssh leads to devbox", func() string { return r.ok("agent-state", "explain", panes[0]) })
}

func TestConfigAddsALinkOrStopsAllLooking(t *testing.T) {
	r := newRig(t)
	r.configure(`remote_programs = ["et"]`)
	link := r.standIn("et", "box")
	link.shows(core.MoshPrefix+"✳ Task", claudeIdle, false)
	r.wantState(link.pane, "idle")
	r.configure("remote = false")
	r.wantState(link.pane, "")
}

func TestARemoteAgentLeavesTheUsersBellAlone(t *testing.T) {
	r := newRig(t)
	link := r.standIn("docker", "exec", "-it", "box", "sh")
	link.shows("⠋ project", codexIdle, true)
	r.want(link.pane, "#{@agent_name} #{@agent_state}", "codex working")
	link.shows("project", codexIdle, false)
	r.want(link.pane, "#{@agent_state} #{monitor-bell}", "idle 1")
}

func TestATmuxInAPaneRelaysItsWorstAgentAndEachAlertOnce(t *testing.T) {
	outer := newRig(t)
	outer.configure("alerts.cooldown = '0s'")
	inner := anotherRig(t)
	inner.configure("relay = true")
	inner.start(sourceLine())
	first, second, pane := inner.window(), inner.window(), outer.window()
	outer.tmux("send-keys", "-t", pane, "TMUX= tmux -S "+quote(inner.socket)+" attach", "Enter")
	wantText(t, "the terminal", "tmux", func() string { return inner.tmux("list-clients", "-F", "#{client_termtype}") })

	inner.report(first, "working")
	inner.report(second, "working")
	outer.keepsState(pane, "working") // so that the reads which follow a discovery are over
	inner.report(second, "idle")
	outer.awaitSounds(1) // a finish beside an agent that works
	outer.wantState(pane, "working")
	inner.report(first, "blocked", "Run #(make)?")
	outer.want(pane, "#{@agent_state} #{@agent_msg}", "blocked Run #(make)?")
	outer.awaitSounds(2)
	inner.report(second, "blocked", "And this?")
	outer.awaitSounds(3) // a second dialog under the first
	outer.wantSounds(3)
	inner.wantSounds(0)
	if done := outer.run("agent-state", "reply", pane, "1"); done.code == 0 {
		t.Errorf("reply typed into the inner tmux: %+v", done)
	}
	inner.tmux("detach-client", "-s", "main")
	outer.wantState(pane, "")
}

func TestAFileThatHoldsRelaysShowsNothingThatLasts(t *testing.T) {
	r := newRig(t)
	r.configure("alerts.cooldown = '1h'")
	forged := core.Relayed{Agent: "../x", State: core.Blocked, Message: "#(touch made)\x1b[2J"}
	var flood strings.Builder
	for i := range int64(2000) {
		flood.WriteString(core.Relay{Worst: forged, Alert: forged, Alerted: i + 1}.Sequence(i) + fmt.Sprintf("\x1b]2;%s x\a", []string{"✋", "✦"}[i%2]))
	}
	link := r.standIn("ssh", "devbox")
	link.do("cat " + r.write("flood", flood.String()) + `; printf '\033]2;sh\007'`)
	eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
	r.wantState(link.pane, "")
	if sounds := len(r.sounds()); sounds > 1 {
		t.Errorf("%d sounds", sounds)
	}
}
