package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// ErrOtherServer means that the server in $TMUX has ended, and that another has its socket and its pane ids.
var ErrOtherServer = errors.New("the tmux server that $TMUX names has ended")

// Request says what an Update reads.
type Request struct {
	// Target and More are as for Read.
	Target string
	More   []tmux.Command
	// Sent, if set, is called once tmux has been handed the Edit. tmux answers only after it has redrawn every client.
	Sent func()
}

// Edit is what an Update writes.
type Edit struct {
	// Changes may include one for a pane that has closed, which only gets its number.
	Changes []core.Change
	// Lines run after them. A command that fails ends its own line, and no other.
	Lines [][]tmux.Command
}

// Result is what an Update did.
type Result struct {
	// Snapshot is the server after the changes that were made.
	Snapshot
	// Made are those changes, each with its number.
	Made []core.Change
	// Raced is true if a change was dropped because another writer came first.
	Raced bool
	// Done is true if tmux has run the whole Edit.
	Done bool
}

// Update is the one way in which records change. It reads panes, lets decide choose changes, and writes each
// one unless its pane was written to in between. It is one run of tmux.
func Update(ctx context.Context, server tmux.Server, request Request, decide func(Snapshot) Edit) (Result, error) {
	var result Result
	var changes []core.Change
	replaced := false
	printed, err := server.QueryThenWrite(ctx, slices.Concat(tmux.ShowEnvironment(), query(request.Target, request.More)), func(answer string) [][]tmux.Command {
		result.Snapshot = parse(server, answer)
		replaced = server.PID > 1 && server.PID != result.PID
		if replaced {
			return nil
		}
		stored := result.Panes
		if request.Target == "" {
			result.Panes = Named(stored)
		}
		edit := decide(result.Snapshot)
		changes = slices.DeleteFunc(edit.Changes, func(c core.Change) bool { return !c.Dirty() })
		var lines [][]tmux.Command
		for i := range changes {
			if changes[i].After != (core.Record{}) {
				changes[i].After.Revision = changes[i].Before.Revision + 1
			}
			lines = append(lines, result.write(i, changes[i]))
		}
		if request.Target == "" {
			lines = slices.Concat(lines, mendRollUps(result.Panes), mendAliases(stored, core.After(result.Panes, changes)))
		}
		return slices.Concat(lines, edit.Lines, [][]tmux.Command{{{"display-message", "-p", "done"}}})
	}, request.Sent)
	if replaced {
		return Result{}, ErrOtherServer
	}
	result.keep(changes, printed)
	result.mendNumbers(ctx)
	if result.Done {
		return result, nil
	}
	return result, unlessEmpty(request.Target, err)
}

// write returns a line that makes the index-th change and prints its number, if the record is still the one that was read.
func (s Snapshot) write(index int, change core.Change) []tmux.Command {
	var line []tmux.Command
	pane := change.Before.ID
	if stored, open := s.stored[pane]; open {
		unchanged := tmux.Equals("@agent_record", stored.Private)
		if strings.ContainsAny(stored.Private, "#,}\\") { // no writer of ours left that, and no format can match it
			unchanged = "1"
		}
		set := func(option, value string) tmux.Command { return tmux.SetOnPane(pane, option, value) }
		line = append([]tmux.Command{tmux.Require(pane, unchanged)}, tmux.Assign(stored, encode(change.After), set)...)
		if change.StateChanged() {
			line = append(line, setRollUp(pane))
		}
		if change.Before.Mark() != change.After.Mark() {
			line = append(line, SetMark(pane))
		}
	}
	return append(line, countUp(latestNumber), tmux.Command{"display-message", "-p", strconv.Itoa(index) + " made " + latestNumber})
}

// latestNumber is the format for the number of the latest change.
const latestNumber = "#{" + numberOption + "}"

// countUp makes the number after that of a format the latest one.
func countUp(from string) tmux.Command {
	return tmux.Command{"set-option", "-gF", numberOption, "#{e|+:" + from + ",1}"}
}

// mendNumbers gives a new number to each change whose own has not risen, and so also puts the server's count right.
// That happens when tmux cuts short the format that counts, or the one that prints the count.
func (r *Result) mendNumbers(ctx context.Context) {
	known := r.Number
	for i := range r.Made {
		change := &r.Made[i]
		for try := 0; change.Number <= known && try < tmux.Tries; try++ {
			higher := fmt.Sprintf("#{?#{e|>:%[1]s,%[2]d},%[1]s,%[2]d}", latestNumber, known)
			printed, _ := r.Server.Run(ctx, countUp(higher), tmux.Command{"show-options", "-gv", numberOption})
			change.Number, _ = strconv.Atoi(strings.TrimSpace(printed))
		}
		known = max(known, change.Number)
	}
}

// keep notes the changes that tmux says it has made.
func (r *Result) keep(changes []core.Change, printed string) {
	for line := range strings.SplitSeq(printed, "\n") {
		r.Done = r.Done || line == "done"
		if index, number, made := strings.Cut(line, " made "); made {
			i, _ := strconv.Atoi(index)
			changes[i].Number, _ = strconv.Atoi(number)
			r.Made = append(r.Made, changes[i])
		}
	}
	r.Panes, r.Raced = core.After(r.Panes, r.Made), len(r.Made) < len(changes)
}

// setRollUp gives a window its most urgent state. The server works that out, so that two panes' writers cannot race.
func setRollUp(target string) tmux.Command {
	worst := ""
	for state := core.Idle; state <= core.Blocked; state++ {
		worst = "#{?#{P:#{?" + tmux.Equals("@agent_state", state.String()) + ",1,}}," + state.String() + "," + worst + "}"
	}
	return tmux.Command{"set-option", "-wqF", "-t", target, tabOption, worst}
}

// SetMark gives a window the mark that agents.conf says it is due.
func SetMark(target string) tmux.Command {
	return tmux.Command{"set-option", "-wqF", "-t", target, markOption, "#{E:@agent_mark_due}"}
}

// mendRollUps rolls up the windows whose stored state went stale as panes were closed or moved.
func mendRollUps(panes []core.Pane) [][]tmux.Command {
	var lines [][]tmux.Command
	states := core.Tabs(panes)
	for _, pane := range panes {
		if state, ok := states[pane.WindowID]; ok && state.String() != pane.TabState {
			lines = append(lines, []tmux.Command{setRollUp(pane.WindowID)})
		}
		delete(states, pane.WindowID)
	}
	return lines
}
