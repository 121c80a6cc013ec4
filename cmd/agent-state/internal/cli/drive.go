package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/tmux"
)

// driving is what send, wait, interrupt, new and close share: they work on several agents at once, and tell how it went for each.
type driving struct {
	*commands
	timeout time.Duration
	format  string
	// first ends the work on all when it has ended for one.
	first bool
	// awaitsStart has a target whose agent is still starting waited for, and metStart says that there was one.
	awaitsStart, metStart bool
	// isCommand lets a text that is sent be a slash command with arguments.
	isCommand bool
	// midTurn hands a text to the queue of an agent that works.
	midTurn bool
}

// result is how it went for one agent. Its JSON is a promise.
type result struct {
	roster.Listed
	// Exit is this agent's own exit status.
	Exit int `json:"exit"`
	// Error is what went wrong, or empty.
	Error string `json:"error"`
	// Text is the whole answer, after --wait.
	Text string `json:"text"`
	// pane is the one that Listed is about.
	pane core.Pane
}

func (d *driving) addFlags(command *cobra.Command) {
	command.Flags().Var(&duration{length: &d.timeout}, "timeout", "give up after so long, such as 90s, 10m or 1d")
	addFormatFlag(command, &d.format, "text", "json")
}

func (d *driving) drive(out io.Writer, wanted []string, work func(context.Context, roster.Roster, *result)) error {
	ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(d.timeout, 1<<62))
	defer cancel()
	agents, err := d.awaitListed(ctx, wanted)
	if err != nil {
		return err
	}
	results, found := findAll(agents, wanted)
	if !found {
		results = slices.DeleteFunc(results, func(r *result) bool { return r.Exit == 0 })
		if d.metStart && ctx.Err() != nil {
			for _, r := range results {
				r.fail(fmt.Errorf("nothing was typed, as no agent has started there: %w", ctx.Err()))
			}
		}
		return d.print(out, agents, results)
	}
	done := make(chan *result, len(results))
	for _, r := range results {
		go func() {
			work(ctx, agents, r)
			done <- r
		}()
	}
	for range results {
		if r := <-done; d.first {
			return d.print(out, agents, []*result{r})
		}
	}
	return d.print(out, agents, results)
}

// findAll returns a result for each agent that is meant, once.
func findAll(agents roster.Roster, wanted []string) (results []*result, found bool) {
	found = true
	for _, name := range splitTargets(wanted, agents.Find) {
		pane, err := agents.Find(name)
		r := &result{}
		r.Pane, r.Name = pane.ID, cmp.Or(pane.Name(), core.SanitizeLine(name))
		r.describe(pane)
		if err != nil {
			r.fail(err)
			found = false
		} else if slices.ContainsFunc(results, func(other *result) bool { return other.Pane == pane.ID }) {
			continue
		}
		results = append(results, r)
	}
	return results, found
}

// describe keeps the id and the name that the agent was found by, since it may have gone.
func (r *result) describe(pane core.Pane) {
	id, name := r.Pane, r.Name
	r.pane, r.Listed = pane, roster.List(pane, roster.Detail{})
	r.Pane, r.Name = id, name
}

// addDetails reads the agents' files, which only the JSON needs.
func addDetails(agents roster.Roster, results []*result) {
	var panes []core.Pane
	for _, r := range results {
		panes = append(panes, r.pane)
	}
	details := agents.Details(panes)
	for _, r := range results {
		r.SetDetail(details[r.pane.ID])
	}
}

func (r *result) fail(err error) {
	r.Exit, r.Error = turnStatusOf(err), strings.Replace(err.Error(), context.DeadlineExceeded.Error(), "the time is up", 1)
}

// await waits for the turn's end, and notes how it was.
func (d *driving) await(ctx context.Context, target input.Target, r *result) core.Pane {
	pane, err := target.Wait(ctx)
	r.describe(pane)
	switch {
	case pane.Crashed():
		r.Exit, r.Error = exitGone, "the agent crashed in the middle of a turn"
	case err != nil:
		r.fail(err)
	case pane.State() == core.Blocked:
		r.Exit = exitBlocked
	case pane.Outcome != "" && !pane.Outcome.IsFinish():
		r.Exit, r.Error = exitFailed, strings.TrimSuffix(cmp.Or(pane.Limit(fmt.Sprintf, d.Now()), string(pane.Outcome))+": "+pane.Message, ": ")
	}
	return pane
}

// print tells how it went, and returns the first exit status that is not 0.
func (d *driving) print(out io.Writer, agents roster.Roster, results []*result) error {
	if d.format == "json" {
		addDetails(agents, results)
		_ = format.JSON(out, map[string]any{"agents": results})
	}
	code := 0
	for _, r := range results {
		code = cmp.Or(code, r.Exit)
		switch {
		case d.format == "json":
		case r.Error != "":
			fmt.Fprintf(d.Err, "agent-state: %s: %s\n", r.Name, r.Error)
		case r.Exit == exitBlocked:
			printBlocked(out, agents.Target(core.Pane{ID: r.Pane}), r)
		case r.Text != "" && len(results) > 1 && !strings.HasPrefix(r.Text, r.Name+": "):
			fmt.Fprintf(out, "== %s ==\n%s\n\n", r.Name, r.Text)
		case r.Text != "":
			fmt.Fprintln(out, r.Text)
		}
	}
	if code != 0 {
		return exitCode(code)
	}
	return nil
}

func printBlocked(out io.Writer, target input.Target, r *result) {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	if prompt, err := target.Dialog(ctx); err == nil {
		_ = printPrompt(ctx, out, target, prompt)
	} else {
		fmt.Fprintln(out, strings.TrimSuffix(r.Name+" needs you: "+r.Message, ": "))
	}
}
