package stream

import (
	"context"
	"encoding/json"
	"runtime"
	"time"

	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// start starts a heartbeat, and gives it a call. A heartbeat must not inherit a sandbox, and on macOS a program cannot
// tell whether it is in one.
func start(server tmux.Server, call Call) error {
	program := paths.Program("agent-heartbeat")
	if runtime.GOOS == "darwin" {
		return startByServer(server, program, call)
	}
	text, _ := json.Marshal(call)
	return proc.Detach(append(server.Environ(), FirstCallVariable+"="+string(text)), program, "--run")
}

// startByServer passes the call through the socket, since other users could read a command line. A heartbeat that is
// too slow for that finds the changes in tmux.
func startByServer(server tmux.Server, program string, call Call) error {
	const tries, pause = 50, 10 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	err := server.Exec(ctx,
		tmux.Command{"set-environment", "-gh", "AGENT_STATE_HEARTBEAT", program},
		tmux.Command{"run-shell", "-b", "#{q:AGENT_STATE_HEARTBEAT} --wake >/dev/null 2>&1 &"})
	if err != nil {
		return err
	}
	for range tries {
		if Try(server, call) {
			break
		}
		time.Sleep(pause)
	}
	return nil
}
