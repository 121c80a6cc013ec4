package test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// timingVariable makes the test program play Claude Code in a pane, because a hook checks where it is run from.
const timingVariable = "AGENT_STATE_TIME_HOOKS"

// BenchmarkHook times the installed Claude Code hook as a whole process, beside `tmux display -p x`, on a server with 100 panes.
// An attached client makes tmux redraw all 100 tabs before it answers any command that sets an option.
func BenchmarkHook(b *testing.B) {
	b.Run("detached", func(b *testing.B) { benchmarkHook(b, false) })
	b.Run("attached", func(b *testing.B) { benchmarkHook(b, true) })
}

func benchmarkHook(b *testing.B, attached bool) {
	r := bareRig(b)
	r.ok("agent-state", "install", "--with-claude")
	r.start()
	for range 98 {
		r.window()
	}
	if attached {
		r.attach("main")
	}
	self, err := os.Executable()
	must(b, err)
	must(b, os.Symlink(self, r.root+"/bin/claude"))
	r.window(timingVariable + "=" + r.path("times") + " claude")

	var times map[string]float64
	for deadline := time.Now().Add(3 * time.Minute); json.Unmarshal([]byte(r.read("times")), &times) != nil; time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			b.Fatalf("no timings: %s", r.read("times"))
		}
	}
	if log := r.read(".local/state/agent-state/log"); log != "" || times["missed"] > 0 {
		b.Fatalf("%v hooks did not do their work: %s\n%v", times["missed"], log, times)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times["tmux"], "ms/tmux")
	for _, name := range []string{"tool-call", "start", "finish"} {
		b.ReportMetric(times[name]/times["tmux"], name+"/tmux")
	}
	b.ReportMetric(times["tool-call-cpu"]/times["tmux-cpu"], "tool-call/tmux-cpu")
}

// timeHooks runs the hooks of settings.json turn by turn, and writes each kind's median in milliseconds.
func timeHooks(resultFile string) {
	home := os.Getenv("HOME")
	settings, _ := os.ReadFile(home + "/.claude/settings.json")
	_ = os.Setenv("CLAUDE_PID", fmt.Sprint(os.Getpid()))
	_ = os.MkdirAll(home+"/.claude/sessions", 0o700)
	status := func(status string) {
		text := fmt.Sprintf(`{"sessionId":"s","status":%q,"statusUpdatedAt":%d}`, status, time.Now().UnixMilli())
		_ = os.WriteFile(fmt.Sprintf("%s/.claude/sessions/%d.json", home, os.Getpid()), []byte(text), 0o600)
	}
	samples, medians := map[string][]float64{}, map[string]float64{}
	shell := func(command, stdin string) (waited, used time.Duration) {
		time.Sleep(20 * time.Millisecond) // what the last command set off must not be charged to this one
		sh, began := exec.Command("sh", "-c", command), time.Now()
		sh.Stdin = strings.NewReader(stdin)
		_ = sh.Run()
		return time.Since(began), sh.ProcessState.UserTime() + sh.ProcessState.SystemTime()
	}
	note := func(name string, waited, used time.Duration) {
		samples[name] = append(samples[name], 1000*waited.Seconds())
		samples[name+"-cpu"] = append(samples[name+"-cpu"], 1000*used.Seconds())
	}
	shown := func() string {
		state, _ := exec.Command("tmux", "display", "-p", "-t", os.Getenv("TMUX_PANE"), "#{@agent_state}").Output()
		return strings.TrimSpace(string(state))
	}
	hooks := func(name, state string, events ...string) {
		var allWaited, allUsed time.Duration
		for _, event := range events {
			for _, command := range gjson.GetBytes(settings, "hooks."+event+".#.hooks.#.command").Get("@flatten").Array() {
				waited, used := shell(command.Str, `{"hook_event_name":"`+event+`","tool_name":"Bash","tool_input":{"command":"make test"}}`)
				allWaited += waited
				allUsed += used
			}
		}
		note(name, allWaited, allUsed)
		if shown() != state {
			medians["missed"]++
			medians["missed-"+name]++
		}
	}
	status("idle")
	for range 60 {
		hooks("start", "working", "UserPromptSubmit")
		status("busy")
		waited, used := shell("tmux display -p x", "")
		note("tmux", waited, used)
		hooks("tool-call", "working", "PreToolUse", "PostToolUse", "PostToolBatch")
		hooks("finish", "working", "Stop") // the end shows once it has lasted
		status("idle")
		for shown() != "idle" {
			time.Sleep(50 * time.Millisecond)
		}
	}
	for name, times := range samples {
		medians[name] = percentile(times, 50)
	}
	text, _ := json.Marshal(medians)
	_ = os.WriteFile(resultFile, text, 0o600)
}

func percentile(samples []float64, percent int) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)*percent/100]
}
