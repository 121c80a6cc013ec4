package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/report"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/tmux"
)

// patience lets us outlast a stalled server, where nobody waits for us.
const patience = 2 * time.Minute

// receive applies a report from a sandbox. The tmux server runs us for that.
func receive(server tmux.Server, buffer string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = os.Unsetenv(report.BufferVariable) // what we start must not inherit it
	return report.Receive(ctx, server, buffer)
}

// sendForHook sends the report that a hook has handed over. The hook waits only until our output is closed.
func sendForHook(server tmux.Server, handed string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = os.Unsetenv(core.HandoverVariable) // what we start must not inherit it
	var request core.Report
	err := json.Unmarshal([]byte(handed), &request)
	if err == nil {
		err = report.Send(ctx, server, request, func() { _ = os.Stdout.Close() })
	}
	switch _, gone := errors.AsType[tmux.GoneError](err); {
	case gone: // an agent's last hooks run after its pane has closed
		return nil
	case err != nil:
		errlog.Error(request.Agent+" hook", err)
	case request.Reporter != core.FromScript && core.PlainName(request.Agent):
		errlog.Reported(request.Agent)
	}
	return err
}
