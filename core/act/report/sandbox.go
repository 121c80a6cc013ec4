package report

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// A program in a sandbox sees neither the pane's process nor the agent's true pid, and a heartbeat that it
// started would see no agent. So it has the server run agent-report outside, which translates the report.

// BufferVariable names, to that agent-report, the tmux buffer that holds the report. Other users could read a command line.
const BufferVariable = "AGENT_STATE_BUFFER"

// parcel is what leaves a sandbox.
type parcel struct {
	Report    core.Report
	Server    int
	Namespace string
	// Senders are the process that sent it and those above it, as far as it can see and by the pids that it sees.
	Senders []core.ProcessID
}

// sendOutside returns when the report has been applied: the processes that it names must live to be found.
func sendOutside(ctx context.Context, server tmux.Server, report core.Report) error {
	outgoing := parcel{Report: report, Server: server.PID, Namespace: proc.Namespace()}
	for _, process := range proc.Ancestors(proc.Self()) {
		outgoing.Senders = append(outgoing.Senders, process.ProcessID)
	}
	text, err := json.Marshal(outgoing)
	if err != nil {
		return err
	}
	buffer := "agent-state-" + tmux.Nonce
	answer, err := server.RunWith(ctx, string(text),
		tmux.Command{"load-buffer", "-b", buffer, "-"},
		tmux.Command{"run-shell", BufferVariable + "=" + buffer + " #{q:@agent_home}/bin/agent-report >/dev/null 2>&1 || true"},
		tmux.Command{"set-buffer", "-a", "-b", buffer, " "}, // makes the buffer anew if no error was left in it
		tmux.Command{"save-buffer", "-b", buffer, "-"},
		tmux.Command{"delete-buffer", "-b", buffer})
	switch answer = strings.TrimSpace(answer); {
	case err != nil || answer == "":
		return err
	case answer == string(text):
		return errors.New("tmux could not run agent-report outside this sandbox; run agent-state doctor outside it")
	}
	return errors.New(answer)
}

// Receive applies the report that a sandbox has left in a buffer, and leaves any error in its place.
func Receive(ctx context.Context, server tmux.Server, buffer string) error {
	text, err := server.Run(ctx, tmux.Command{"save-buffer", "-b", buffer, "-"}, tmux.Command{"delete-buffer", "-b", buffer})
	if err != nil {
		return err
	}
	var incoming parcel
	if err = json.Unmarshal([]byte(text), &incoming); err == nil {
		err = incoming.apply(ctx, server)
	}
	if err != nil {
		return server.Exec(ctx, tmux.Command{"set-buffer", "-b", buffer, "--", err.Error()})
	}
	return nil
}

func (p parcel) apply(ctx context.Context, server tmux.Server) error {
	if p.Server > 1 && p.Server != server.PID {
		return store.ErrOtherServer
	}
	report, alive := p.translate(proc.Translator(p.Namespace), proc.Ancestors)
	if !alive { // the heartbeat sees that by itself
		return nil
	}
	report.Usage.Transcript = proc.Path(report.Owner.PID, report.Usage.Transcript)
	return send(ctx, server, report, nil)
}

// translate returns the report as it would have been made with no sandbox, or false if its owner or its senders have ended.
func (p parcel) translate(ours func(core.ProcessID) core.ProcessID, ancestors func(pid int) []core.Process) (core.Report, bool) {
	all := func(ids []core.ProcessID) (found []core.ProcessID) {
		for _, id := range ids {
			if id = ours(id); id.PID != 0 {
				found = append(found, id)
			}
		}
		return found
	}
	report, senders := p.Report, all(p.Senders)
	report.Owner, report.Ancestors, report.AncestorPIDs = ours(report.Owner), all(report.Ancestors), nil
	if len(senders) == 0 || p.Report.Owner.PID != 0 && report.Owner.PID == 0 {
		return report, false
	}
	for _, process := range ancestors(senders[0].PID) {
		if len(p.Report.AncestorPIDs) > 0 && report.Reporter == core.FromAgent { // a script may name any pane
			report.AncestorPIDs = append(report.AncestorPIDs, process.PID)
		}
		if !slices.Contains(senders, process.ProcessID) && !process.IsShell() { // such as an agent that started the sandbox
			report.Ancestors = append(report.Ancestors, process.ProcessID)
		}
	}
	return report, true
}
