package tmux

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"slices"
	"strings"

	"tmux-agent-state/core"
)

// rollUp is a window's worst state, worked out in the server so that two panes' writers cannot race.
const rollUp = "#{?#{P:#{?#{==:#{@agent_state},blocked},1,}},blocked," +
	"#{?#{P:#{?#{==:#{@agent_state},working},1,}},working," +
	"#{?#{P:#{?#{==:#{@agent_state},idle},1,}},idle,}}}"

// Outcome is what an Update did.
type Outcome struct {
	// Snapshot is the server after the changes that were made.
	Snapshot
	Made []core.Change
	// Raced is true if a change was dropped because another writer came first.
	Raced bool
}

// Update reads panes as Read does, lets decide choose changes, and writes each
// one unless its pane was written to in between. It is one run of tmux, which
// prints the panes and then takes the commands from its standard input.
func (s Server) Update(ctx context.Context, target string, decide func(Snapshot) []core.Change) (Outcome, error) {
	var outcome Outcome
	var changes []core.Change
	written, err := s.converse(ctx, query(target), func(answer string) []Command {
		outcome.Snapshot = parse(answer)
		changes = slices.DeleteFunc(decide(outcome.Snapshot), func(c core.Change) bool { return !c.Dirty() })
		var commands []Command
		for i, change := range changes {
			if change.After != (core.Record{}) {
				changes[i].After.Revision = change.Before.Revision + 1
			}
			commands = append(commands, write(changes[i], outcome.stored[change.Before.ID]))
		}
		if outcome.tabs != nil {
			commands = slices.Concat(prepareTabs(outcome.tabs), commands, mendRollUps(outcome.Panes))
		}
		return commands
	})
	outcome.keep(changes, strings.Fields(written))
	return outcome, err
}

func (o *Outcome) keep(changes []core.Change, written []string) {
	after := map[string]core.Record{}
	for _, change := range changes {
		if slices.Contains(written, change.Before.ID) {
			o.Made, after[change.Before.ID] = append(o.Made, change), change.After
		}
	}
	o.Raced = len(o.Made) < len(changes)
	for i, pane := range o.Panes {
		if record, ok := after[pane.ID]; ok {
			o.Panes[i].Record = record
		}
	}
}

// write returns a command that makes the change and prints the pane's id, if the record is still the one that was read.
func write(change core.Change, stored options) Command {
	pane := change.Before.ID
	var steps []Command
	for i, value := range encode(change.After) {
		if value != stored[i] {
			steps = append(steps, setOnPane(pane, optionNames[i], value))
		}
	}
	if change.StateChanged() {
		steps = append(steps, setRollUp(pane))
	}
	steps = append(steps, Command{"display-message", "-p", "-t", pane, "#{pane_id}"})
	unchanged := "#{==:#{pane_id}#{" + recordOption + "}," + pane + stored.private() + "}"
	if strings.ContainsAny(stored.private(), "#,}\\") { // no writer of ours left that, and no format can match it
		unchanged = "#{==:#{pane_id}," + pane + "}"
	}
	return Command{"if-shell", "-F", "-t", pane, unchanged, line(steps...)}
}

func setRollUp(target string) Command {
	return Command{"set-option", "-wqF", "-t", target, tabOption, rollUp}
}

// mendRollUps rolls up the windows whose stored state went stale as panes were closed or moved.
func mendRollUps(panes []core.Pane) []Command {
	var commands []Command
	states := core.Tabs(panes)
	for _, pane := range panes {
		if state, ok := states[pane.WindowID]; ok && state.String() != pane.TabState {
			commands = append(commands, setRollUp(pane.WindowID))
		}
		delete(states, pane.WindowID)
	}
	return commands
}

type sentKey struct{}

// OnSent returns a context under which Update calls sent once tmux has been handed the changes.
// tmux answers only after it has redrawn every client, which takes longer than all the rest.
func OnSent(ctx context.Context, sent func()) context.Context {
	return context.WithValue(ctx, sentKey{}, sent)
}

// converse runs a query, gives its answer to reply, runs reply's commands, and returns what those print.
func (s Server) converse(ctx context.Context, query []Command, reply func(answer string) []Command) (string, error) {
	return s.call(ctx, append(query, sourceStdin), func(client *exec.Cmd) ([]byte, error) {
		stdin, err := client.StdinPipe()
		if err != nil {
			return nil, err
		}
		stdout, err := client.StdoutPipe()
		if err != nil {
			return nil, err
		}
		if err := client.Start(); err != nil {
			return nil, err
		}
		defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
		reader := bufio.NewReader(stdout)
		if answer, complete := readAnswer(reader); complete {
			_, _ = io.WriteString(stdin, script(reply(answer))) // if this fails, so does the client
			_ = stdin.Close()
			if sent, ok := ctx.Value(sentKey{}).(func()); ok {
				sent()
			}
		}
		printed, _ := io.ReadAll(reader)
		return printed, client.Wait()
	})
}

func readAnswer(reader *bufio.Reader) (string, bool) {
	var answer strings.Builder
	for {
		text, err := reader.ReadString('\n')
		answer.WriteString(text)
		if err != nil || strings.HasSuffix(text, queryEnd+"\n") {
			return answer.String(), err == nil
		}
	}
}
