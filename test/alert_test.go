package test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// wantAlertNote polls until the note on a pane's last alert holds some words.
func (r *rig) wantAlertNote(pane, words string) {
	r.t.Helper()
	wantText(r.t, "@agent_alert of "+pane, words, func() string { return r.format(pane, "#{@agent_alert}") })
}

// wantLastSounds checks that so many sounds have played, and that no alert is held or on its way.
func (r *rig) wantLastSounds(count int) {
	r.t.Helper()
	r.awaitSounds(count)
	eventually(r.t, "alerts under way", false, func() bool {
		notes := r.run("tmux", "list-panes", "-a", "-F", "#{@agent_alert}").stdout
		return strings.Contains(notes, "a moment") || strings.Contains(notes, "was sent.") || len(r.ours("agent-alert")) > 0
	})
	if got := r.sounds(); len(got) != count {
		r.t.Fatalf("sounds: got %q, want %d", got, count)
	}
}

func TestADialogAndAFinishEachSoundOnceAndAreNamed(t *testing.T) {
	r := newRig(t)
	client, pane := r.attach("main"), r.window("-n", "api")
	r.report("--agent", "make", pane, "blocked", "Run it?")
	r.report(pane, "blocked", "Run it?")
	wantText(t, "terminal", "make in 1:api needs you: Run it?", client.received)
	r.wantAlertNote(pane, "by sound, tmux message.")

	r.tmux("set", "-p", "-t", pane, "@agent_label", "release")
	r.report(pane, "working")
	r.report(pane, "idle")
	wantText(t, "terminal", "release (make) in 1:api finished", client.received)
	r.wantLastSounds(2)
	if got := r.sounds(); !strings.HasSuffix(got[0], "blocked.wav\n") || !strings.HasSuffix(got[1], "idle.wav\n") {
		t.Errorf("played %q, want the blocked sound and then the idle one", got)
	}
}

func TestTheMessageStaysText(t *testing.T) {
	r := newRig(t)
	client := r.attach("main")
	text := "#(id) #{pid} #[fg=red] ##[x] ## #S %H %% $HOME \"; }\\"
	r.report(r.window("-n", "w"), "blocked", text)
	wantText(t, "status line", "An agent in 1:w needs you: "+text, client.received)
}

func TestOnlyAFocusedClientThatShowsThePaneIsWatching(t *testing.T) {
	r := newRig(t)
	shown, zoomedOver := r.window("-n", "shown"), r.split("%0")
	background := r.window("-n", "background")
	detached := r.tmux("new-session", "-d", "-s", "detached", "-P", "-F", "#{pane_id}")
	unfocused := r.tmux("new-session", "-d", "-s", "unfocused", "-P", "-F", "#{pane_id}")
	r.tmux("new-session", "-d", "-s", "second", "-t", "main")
	r.tmux("select-window", "-t", "second:shown")
	r.tmux("resize-pane", "-Z", "-t", "%0")
	r.attach("main")
	r.attach("second")
	r.attach("unfocused").focus(false)

	for _, pane := range []string{"%0", shown, zoomedOver, background, detached, unfocused} {
		r.report(pane, "blocked")
	}
	for _, pane := range []string{zoomedOver, background, detached, unfocused} {
		r.wantAlertNote(pane, "was sent")
	}
	r.want("%0", "#{@agent_alert}", "")
	r.want(shown, "#{@agent_alert}", "")
}

func TestTwentyPanesBlockingTogetherAreAtMostTwoSounds(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\ncommand = ['sh', '-c', 'cat >>~/alerts']")
	client := r.attach("main")
	var panes []string
	var reports sync.WaitGroup
	for i := range 20 {
		panes = append(panes, r.window("-n", fmt.Sprintf("job%02d", i), "cat"))
	}
	start := time.Now()
	for _, pane := range panes {
		reports.Go(func() { r.run("agent-report", pane, "blocked", "Go on?") })
	}
	reports.Wait()
	most := 2 + int(time.Since(start)/(2*time.Second)) // on a busy machine the reports are not together
	for _, pane := range panes {
		r.wantAlertNote(pane, "was sent at")
	}
	messages := r.tmux("show-messages")
	for i, pane := range panes {
		if count := strings.Count(r.read("alerts"), `"pane":"`+pane+`"`); count != 1 {
			t.Errorf("%s is in %d alerts, want 1", pane, count)
		}
		if name := fmt.Sprintf(":job%02d", i); !strings.Contains(messages, name) {
			t.Errorf("no message names %s", name)
		}
	}
	wantText(t, "terminal", "agents need you", client.received)
	if got := len(r.sounds()); got < 1 || got > most {
		t.Errorf("%d sounds, want 1 to %d", got, most)
	}
}

func TestAHeldAlertIsDroppedOnceItNoLongerMatters(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	resumed, visited, closed := r.window(), r.window(), r.window()
	r.ok("agent-state", "quiet", "on")
	for _, pane := range []string{resumed, visited, closed} {
		r.report(pane, "working")
		r.report(pane, "idle")
	}
	r.wantAlertNote(closed, "held until quiet ends")

	r.report(resumed, "working")
	r.tmux("select-window", "-t", visited)
	r.want(visited, "#{@agent_unseen}", "")
	r.tmux("select-window", "-t", "%0", ";", "kill-pane", "-t", closed)
	r.ok("agent-state", "quiet", "off")
	r.wantAlertNote(resumed, "the state moved on")
	r.wantAlertNote(visited, "was looked at")
	r.wantLastSounds(0)
}

func TestAReminderRingsWhileTheDialogStaysOpen(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\nremind_after = ['1s', '1h']")
	client, pane := r.attach("main"), r.window("-n", "api")
	r.report(pane, "blocked")
	wantText(t, "terminal", "1:api still needs you", client.received)
	r.wantAlertNote(pane, "A reminder was sent")

	r.report(pane, "working")
	r.wantLastSounds(2)
}

func TestQuietHoldsEverythingAndEndsInOneSummary(t *testing.T) {
	r := newRig(t)
	client := r.attach("main")
	before, during := r.window("-n", "before"), r.window("-n", "during")
	r.report(before, "blocked")
	r.awaitSounds(1)

	r.ok("agent-state", "quiet", "on")
	r.report(during, "working")
	r.report(during, "idle")
	r.wantAlertNote(during, "held until quiet ends")
	r.want(during, "#{@agent_unseen} #{?@agent_quiet,quiet,}", "1 quiet")
	r.wantLastSounds(1)
	if got := r.ok("agent-state", "quiet"); !strings.HasPrefix(got, "Quiet is on") {
		t.Errorf("agent-state quiet: %q", got)
	}

	r.ok("agent-state", "quiet", "off")
	r.ok("agent-state", "quiet", "off")
	wantText(t, "terminal", "Quiet is over: 1 agent needs you, 1 finished (1:before, 2:during)", client.received)
	r.wantLastSounds(2)
}

func TestMuteTogglesOnePane(t *testing.T) {
	r := newRig(t)
	r.ok("agent-state", "mute")
	r.report("%0", "blocked")
	r.wantAlertNote("%0", "muted")
	r.wantLastSounds(0)

	r.ok("agent-state", "mute", "%0")
	r.report("%0", "idle")
	r.wantLastSounds(1)
}

func TestAlertCommandsSayWhatIsWrong(t *testing.T) {
	r := newRig(t)
	refused := func(want string, args ...string) {
		t.Helper()
		if got := r.run("agent-state", args...); got.code != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("agent-state %q: %+v, want exit 1 and %q", args, got, want)
		}
	}
	refused("such as 30m", "quiet", "30")
	refused("such as 30m", "quiet", "0s")
	r.exits(5, "%99", r.run("agent-state", "mute", "%99"))
	refused("try agent-state alert test", "alert", "tset")
	r.stop()
	refused("inside tmux", "quiet", "on")
	refused("inside tmux", "alert", "test")
	refused("name a pane", "mute")
}

func TestAKilledHeartbeatNeitherLosesNorRepeatsAnAlert(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\ncooldown = '1h'\ncommand = ['sh', '-c', 'cat >>~/alerts']")
	r.report("%0", "blocked", "first")
	r.wantAlertNote("%0", "by command")
	r.report("%0", "working")
	r.report("%0", "blocked", "held")
	r.wantAlertNote("%0", "cooldown")
	must(t, syscall.Kill(r.heartbeat(), syscall.SIGKILL))
	eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })

	r.configure("[alerts]\ncooldown = 0\ncommand = ['sh', '-c', 'cat >>~/alerts']")
	var later sync.WaitGroup
	for range 5 {
		later.Go(func() { r.run("agent-heartbeat") })
	}
	later.Wait()
	r.wantLastSounds(2)
	if got := r.read("alerts"); strings.Count(got, `"message":"first"`) != 1 || strings.Count(got, `"message":"held"`) != 1 {
		t.Errorf("got %s, want each alert once", got)
	}
}

func TestAlertsNeedNoFolderBesideTheSocket(t *testing.T) {
	r := bareRig(t)
	r.write(".local/state", "not a folder")
	r.write(filepath.Dir(r.socket)+"/.agent-state-"+strconv.Itoa(syscall.Getuid()), "not a folder")
	r.start("")
	r.report("%0", "blocked")
	r.wantLastSounds(1)
}
