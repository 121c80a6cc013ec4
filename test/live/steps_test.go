//go:build live

package live

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Each step acts as a user would, reads the outcome off the screen, notes it
// as the truth, and holds it for long enough to judge the dot and any sound.
const (
	holdForDot   = 1800 * time.Millisecond
	holdForSound = 3 * time.Second
)

func (p *pane) is(state string, d time.Duration) {
	p.holdTruth(event{State: state}, d)
}

func (p *pane) holdTruth(truth event, d time.Duration) {
	truth.Type = "truth"
	p.note(truth)
	p.hold(d)
	p.note(event{Type: "screen", Text: new(p.text())})
}

func (p *pane) start() {
	p.tmux("send-keys", "-t", p.id, p.agent.name+" "+p.agent.arguments, "Enter")
	if p.agent.greet != nil {
		p.agent.greet(p)
	}
	p.await(p.agent.screen.ready)
	p.is(idle, holdForDot)
}

func (p *pane) allowQuestions() {
	if p.agent.questionMode != "" {
		p.submit(p.agent.questionMode)
		p.awaitGone(p.agent.questionMode)
	}
}

// begin starts a turn in which the model plays the named script.
func (p *pane) begin(script string) {
	p.submit("play:" + script)
	p.await(p.agent.screen.busy)
}

func (p *pane) ask(script string) {
	p.begin(script)
	p.is(working, holdForDot)
}

func (p *pane) awaitPermission(command string) {
	truth := event{State: blocked}
	if !*noHooks && !*record {
		truth.Message = command
	}
	p.awaitDialog(p.agent.screen.permission, truth)
}

func (p *pane) awaitQuestion() {
	p.awaitDialog(p.agent.screen.question, event{State: blocked})
}

func (p *pane) awaitDialog(pattern string, truth event) {
	p.dialog = pattern
	p.await(pattern)
	p.holdTruth(truth, holdForSound)
}

// accept takes the option that the dialog opens on.
func (p *pane) accept() {
	p.press("Enter")
	p.resume()
}

// reply reads the dialog and chooses an option, through the plugin.
func (p *pane) reply(option string) {
	p.agentState(0, "reply", p.id)
	p.note(event{Type: "keys", Keys: []string{option}})
	p.agentState(0, "reply", p.id, option)
	p.resume()
}

// agentState runs a command of the plugin, which must exit with a status, and returns what it printed.
func (p *pane) agentState(status int, args ...string) string {
	command := exec.Command(p.env["HOME"]+"/.local/bin/agent-state", args...)
	command.Env = append(p.environ(), "TMUX="+p.format("#{socket_path},#{pid},0"))
	printed, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		p.t.Fatalf("agent-state %q: %v, want status %d: %s\n%s", args, err, status, printed, p.text())
	}
	return string(printed)
}

// send is ask through the plugin.
func (p *pane) send(script string) {
	p.note(event{Type: "prompt"})
	p.agentState(0, "send", "--timeout", "1m", p.id, "play:"+script)
	p.await(p.agent.screen.busy)
	p.is(working, holdForDot)
}

// resume follows an answer after which the turn goes on.
func (p *pane) resume() {
	p.awaitGone(p.dialog)
	p.is(working, holdForDot)
}

func (p *pane) deny() {
	p.press(p.agent.keys.deny...)
	if p.agent.continuesDenied {
		p.resume()
		p.finish(lastWords)
		return
	}
	p.awaitGone(p.dialog)
	p.stop()
}

func (p *pane) interrupt() {
	p.press(p.agent.keys.interrupt...)
	p.stop()
}

// finish waits for the end of a turn that leaves pattern on the screen.
func (p *pane) finish(pattern string) {
	p.await(pattern)
	p.stop()
}

func (p *pane) stop() {
	p.awaitGone(p.agent.screen.busy)
	p.is(idle, holdForSound)
}

// kill sends SIGKILL to the job in the pane's foreground.
func (p *pane) kill() {
	out, err := output(exec.Command("ps", "-o", "tpgid=", "-p", p.format("#{pane_pid}")))
	must(p.t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(out))
	if err != nil || pid <= 1 {
		p.t.Fatalf("pane %s has no foreground job: ps says %q", p.id, out)
	}
	if p.agent.relaunches {
		pid = -pid
	}
	p.note(event{Type: "signal", Name: "KILL"})
	must(p.t, syscall.Kill(pid, syscall.SIGKILL))
	p.until("the shell", func() bool { return p.format("#{pane_current_command}") == shell[0] })
	p.is(gone, holdForSound)
}
