package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"tmux-agent-state/core"
	"tmux-agent-state/core/journal"
	"tmux-agent-state/core/paths"
)

// send runs agent-report.
func send(ctx context.Context, agent core.Agent, report core.Report) error {
	report.Agent, report.Message, report.Answers = agent.Name, core.Line(report.Message), core.Line(report.Answers)
	handover, err := json.Marshal(report)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, paths.Program("agent-report"))
	command.Env, command.Stderr = append(os.Environ(), core.HandoverVariable+"="+string(handover)), &stderr
	// At the deadline its tmux client has to go with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	switch err := command.Run(); {
	case err == nil:
		if report.Native {
			journal.Reported(agent.Name)
		}
		return nil
	case ctx.Err() != nil:
		return errors.New("tmux did not answer in time")
	case stderr.Len() > 0:
		return errors.New(stderr.String())
	default:
		return fmt.Errorf("run agent-report: %w", err)
	}
}
