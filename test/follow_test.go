package test

import (
	"bytes"
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

func TestAWaitingPromptOutlastsAHeartbeatThatDiesWhileTmuxIsStalled(t *testing.T) {
	r := newRig(t)
	agent := r.claude()
	agent.status("busy", "")
	r.wantState(agent.pane, "working")
	v := r.board()
	v.keys("p", "next", "Enter")
	v.wantScreen(`waiting: next`)

	old := r.heartbeat()
	must(t, syscall.Kill(r.serverPID, syscall.SIGSTOP))
	must(t, syscall.Kill(old, syscall.SIGKILL))
	eventually(t, "the heartbeat is replaced", true, func() bool {
		running := r.ours("agent-heartbeat")
		if runtime.GOOS == "darwin" { // there only the server starts one
			return len(running) == 0
		}
		return len(running) == 1 && running[0].PID != old
	})
	must(t, syscall.Kill(r.serverPID, syscall.SIGCONT))
	r.report("--agent", "job", r.window(), "blocked")
	v.wantScreen(`1 blocked`)
	v.wantScreen(`waiting: next`)
}

func TestTheHeartbeatHangsUpOnAnEndlessLine(t *testing.T) {
	r := newRig(t)
	agent := r.claude()
	heartbeat := r.heartbeat()
	var connection net.Conn
	eventually(t, "the socket", true, func() bool {
		sockets, _ := filepath.Glob(filepath.Dir(r.socket) + "/.agent-state-*/*.sock")
		if len(sockets) == 1 {
			connection, _ = net.Dial("unix", sockets[0])
		}
		return connection != nil
	})
	defer connection.Close()
	must(t, connection.SetWriteDeadline(time.Now().Add(time.Minute)))
	line := append([]byte(`{"Agent":"`), bytes.Repeat([]byte("x"), 8<<20)...)
	if written, err := connection.Write(line); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the heartbeat took %d bytes and did not hang up: %v", written, err)
	}
	agent.status("busy", "")
	r.wantState(agent.pane, "working")
	if now := r.heartbeat(); now != heartbeat {
		t.Errorf("heartbeat %d was replaced by %d", heartbeat, now)
	}
}
