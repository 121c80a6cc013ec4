package tmux

import (
	"context"
	"strings"

	"tmux-agent-state/core"
)

// AlertOption is the pane option that says, in a sentence, what became of the pane's last alert.
const AlertOption = "@agent_alert"

const (
	quietOption  = "@agent_quiet"
	ledgerOption = "@agent_ledger"
)

// AlertState is every pane, and what the server holds for agent-alert.
type AlertState struct {
	Snapshot
	Quiet  string
	Ledger string

	messenger
}

// ReadAlerts returns the AlertState.
func (s Server) ReadAlerts(ctx context.Context) (AlertState, error) {
	fields := []string{quietOption, ledgerOption, "version", "display-time"}
	text, err := s.Run(ctx, append([]Command{{"display-message", "-p", row("alerts", fields...)}}, query("")...)...)
	state := AlertState{Snapshot: parse(text)}
	for kind, f := range rows(text) {
		if kind == "alerts" && len(f) == len(fields) {
			state.Quiet, state.Ledger, state.version, state.displayTime = f[0], f[1], f[2], f[3]
		}
	}
	return state, err
}

// AlertStep is one decision's effect on the server.
type AlertStep struct {
	Ledger   string
	EndQuiet bool
	// Notes are new values of AlertOption, by pane id.
	Notes map[string]string
	// Message, unless empty, is shown on every client's status line.
	Message string
}

// TakeAlertStep makes all of a step, or none if the ledger or quiet have changed
// since they were read, and reports which. Of two programs that race, one wins.
func (s Server) TakeAlertStep(ctx context.Context, read AlertState, step AlertStep) (bool, error) {
	commands := []Command{setGlobal(ledgerOption, step.Ledger), {"display-message", "-p", rowEnd}}
	if step.EndQuiet {
		commands = append(commands, setGlobal(quietOption, ""))
	}
	for _, pane := range read.Panes {
		if note, ok := step.Notes[pane.ID]; ok && pane.Record != (core.Record{}) {
			commands = append(commands, Command{"set-option", "-pq", "-t", pane.ID, AlertOption, note})
		}
	}
	if step.Message != "" {
		commands = append(commands, read.show(step.Message)...)
	}
	unchanged := "#{==:#{" + ledgerOption + "} #{" + quietOption + "}," + literal(read.Ledger+" "+read.Quiet) + "}"
	// One command a line, so that a client that has just left does not cost the others their message.
	printed, err := s.runScript(ctx, Command{"if-shell", "-F", unchanged, script(commands)})
	if strings.Contains(printed, rowEnd) {
		return true, nil
	}
	return false, err
}

// ShowMessage shows a message as a step would.
func (s Server) ShowMessage(ctx context.Context, read AlertState, message string) error {
	return s.each(ctx, read.show(message))
}

// AmendNotes replaces AlertOption on the panes where it is still as it was left.
func (s Server) AmendNotes(ctx context.Context, panes []core.Pane, old, note string) error {
	var commands []Command
	for _, pane := range panes {
		unchanged := "#{==:#{pane_id}#{" + AlertOption + "}," + pane.ID + literal(old) + "}"
		commands = append(commands, Command{"if-shell", "-F", "-t", pane.ID, unchanged, line(Command{"set-option", "-pq", "-t", pane.ID, AlertOption, note})})
	}
	return s.each(ctx, commands)
}

// SetQuiet sets @agent_quiet, or unsets it if value is empty.
func (s Server) SetQuiet(ctx context.Context, value string) error {
	return s.do(ctx, setGlobal(quietOption, value))
}

func (a AlertState) show(message string) []Command {
	var commands []Command
	for i, client := range a.Clients {
		if i == 0 || a.choosesClient() {
			commands = append(commands, a.message(client.Name, message))
		}
	}
	return commands
}
