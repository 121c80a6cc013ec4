package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/requests"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// send runs agent-report, and returns as soon as that has handed the change to tmux and closed its output:
// the agent need not wait for the redraw or the alert. agent-report logs its own errors; succeeded waits to learn of one.
func send(ctx context.Context, server tmux.Server, agent core.Agent, report core.Report) (succeeded func() bool, err error) {
	report.Agent, report.Message, report.ClosesPrompt = agent.Name, core.SanitizeLine(report.Message), core.SanitizeLine(report.ClosesPrompt)
	_ = requests.Keep(server, report) // without it, the dialog is known only by its screen
	handover, err := json.Marshal(report)
	if err != nil {
		return nil, err
	}
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer output.Close()
	pid, err := proc.Start(append(server.Environ(), core.HandoverVariable+"="+string(handover)), theirs, paths.Program("agent-report"))
	_ = theirs.Close()
	if err != nil {
		return nil, fmt.Errorf("run agent-report: %w", err)
	}
	deadline, _ := ctx.Deadline()
	_ = output.SetReadDeadline(deadline)
	_, _ = io.Copy(io.Discard, output) // past the deadline it goes on without us, so the state comes late but is not lost
	return func() bool { return proc.Wait(pid) }, nil
}
