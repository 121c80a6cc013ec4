package test

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// standIn plays an agent: a process with its name, in a pane, that runs the shell code it is told to.
type standIn struct {
	r     *rig
	name  string
	pane  string
	dir   string
	pid   int
	steps int
}

// standIn starts one in a new window. args follow its name on its command line.
func (r *rig) standIn(name string, args ...string) *standIn {
	r.t.Helper()
	s := r.newStandIn(name)
	s.startIn(r.window(), s.commandLine(args...))
	return s
}

func (r *rig) newStandIn(name string) *standIn {
	r.t.Helper()
	dir, err := os.MkdirTemp(r.root, name)
	must(r.t, err)
	must(r.t, syscall.Mkfifo(dir+"/orders", 0o600))
	r.write(dir+"/"+name, `echo $$ >`+dir+`/pid; while read -r step; do . "$step" </dev/tty; : >"$step.done"; done <>`+dir+"/orders\n")
	return &standIn{r: r, name: name, dir: dir}
}

func (s *standIn) commandLine(args ...string) string {
	return strings.Join(append([]string{"/bin/sh", s.dir + "/" + s.name}, args...), " ")
}

// startIn types a line, which must lead to commandLine, into a pane.
func (s *standIn) startIn(pane, line string) {
	s.r.t.Helper()
	s.r.tmux("send-keys", "-t", pane, line, "Enter")
	s.await(pane)
}

func (s *standIn) await(pane string) {
	s.r.t.Helper()
	s.pane = pane
	eventually(s.r.t, s.name+" started", true, func() bool {
		s.pid, _ = strconv.Atoi(strings.TrimSpace(s.r.read(s.dir + "/pid")))
		return s.pid != 0
	})
}

// begin has the stand-in run shell code, and returns the file that will say that it has.
func (s *standIn) begin(code string) string {
	s.r.t.Helper()
	s.steps++
	step := s.r.write(s.dir+"/"+strconv.Itoa(s.steps), code+"\n")
	orders, err := os.OpenFile(s.dir+"/orders", os.O_WRONLY, 0)
	must(s.r.t, err)
	_, err = orders.WriteString(step + "\n")
	must(s.r.t, err)
	must(s.r.t, orders.Close())
	return step + ".done"
}

// do has the stand-in run shell code, and waits for it.
func (s *standIn) do(code string) {
	s.r.t.Helper()
	done := s.begin(code)
	eventually(s.r.t, s.name+" ran "+code, true, func() bool {
		_, err := os.Stat(done)
		return err == nil
	})
}

type fields map[string]any

// hookCall returns shell code that calls the agent's hook as the agent does.
func (s *standIn) hookCall(event string, more fields) string {
	payload := fields{"hook_event_name": event, "session_id": "s1", "cwd": s.r.home}
	if s.name == "claude" { // as in its session file
		payload["session_id"] = "s" + strconv.Itoa(s.pid)
	}
	for key, value := range more {
		payload[key] = value
	}
	text, err := json.Marshal(payload)
	must(s.r.t, err)
	return fmt.Sprintf("printf %%s %s | CLAUDE_PID=$$ sh -c agent-hook-%s", quote(string(text)), s.name)
}

func (s *standIn) hook(event string, more fields) {
	s.r.t.Helper()
	s.do(s.hookCall(event, more))
}

func (s *standIn) title(title string) {
	s.r.t.Helper()
	s.do(`printf '\033]2;%s\033\\' ` + quote(title))
}

// show replaces what is on the pane's screen.
func (s *standIn) show(text string) {
	s.r.t.Helper()
	s.do(`printf '\033[H\033[2J%s' ` + quote(text))
}

func (s *standIn) signal(signal syscall.Signal) {
	s.r.t.Helper()
	must(s.r.t, syscall.Kill(s.pid, signal))
}

func (s *standIn) sessionFile() string { return fmt.Sprintf(".claude/sessions/%d.json", s.pid) }

// status writes Claude Code's session file.
func (s *standIn) status(status, waitingFor string) {
	s.r.t.Helper()
	text, err := json.Marshal(fields{
		"pid": s.pid, "sessionId": "s" + strconv.Itoa(s.pid), "cwd": s.r.home, "entrypoint": "cli",
		"status": status, "waitingFor": waitingFor, "statusUpdatedAt": time.Now().UnixMilli(),
	})
	must(s.r.t, err)
	s.r.write(s.sessionFile(), string(text))
}

func bash(command string) fields {
	return fields{"tool_name": "Bash", "tool_input": fields{"command": command}}
}
