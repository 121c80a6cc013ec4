// Package roster is the list of a server's agents, as list and the board show it.
package roster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/git"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/stream"
)

// Empty says how to get an agent on the list.
func (r Roster) Empty() string {
	var names []string
	for _, agent := range r.App.Agents.Hookable() {
		if !agent.Untested {
			names = append(names, agent.Name)
		}
	}
	return lang.Text("No agents in this tmux server.") + "\n" +
		lang.Textf("Start one in a pane, such as %s.", strings.Join(names, ", ")) + "\n" +
		lang.Text("If one is running already, agent-state doctor says why it is not here.")
}

// Roster is a server's agents at one moment.
type Roster struct {
	App app.App
	// Agents are in the order of core.Ranked.
	Agents []core.Pane
	Marks  map[core.Status]display.MarkStyle
	// Outside are the sessions that have no pane, once WithOutside or With has found them. Only Joined puts them among the Agents.
	Outside []core.Pane
	// Ended is nil unless the caller sets it.
	Ended []saved.Agent
	// Snapshot has the other panes too.
	store.Snapshot
}

// Read returns the roster, from one run of tmux and no agent's file. With an error, it is empty.
func Read(ctx context.Context, world app.App) (Roster, error) {
	roster, err := Peek(ctx, world)
	if len(roster.Agents) > 0 {
		_ = stream.Send(roster.Server, stream.Call{}) // starts another heartbeat if the last one was killed
	}
	return roster, err
}

// Peek is Read with no effect on the heartbeat.
func Peek(ctx context.Context, world app.App) (Roster, error) {
	snapshot, err := store.Read(ctx, world.Server, "", display.ShowMarks())
	if err != nil {
		advice := cmp.Or(world.SandboxAdvice(err), "run this inside tmux, or start tmux first")
		return Roster{App: world}, fmt.Errorf("%w; %s", err, advice)
	}
	snapshot.Panes = store.Named(snapshot.Panes)
	return Roster{App: world, Agents: core.Ranked(snapshot.Panes), Marks: display.Marks(snapshot.Printed), Snapshot: snapshot}, nil
}

// With returns the roster with the panes of a list in place of its own. It reads git's files for the names.
func (r Roster) With(list stream.List) Roster {
	r.Number, r.Panes = list.Number, store.Named(list.Panes)
	r.Agents, r.Outside = core.Ranked(r.Panes), list.Outside
	return r
}

// Find returns the one agent that a person means. A word that any pane answers to is not taken for an agent's number:
// the agent that was meant may have ended, or be about to start.
func (r Roster) Find(wanted string) (core.Pane, error) {
	if pane, found := core.FindNumber(r.Agents, wanted); found && !r.HasPane(wanted) {
		return pane, nil
	}
	return core.Find(r.Agents, wanted)
}

// HasPane reports whether a target fits any pane, with an agent or without.
func (r Roster) HasPane(wanted string) bool {
	_, err := core.Find(slices.Concat(r.Panes, r.Agents), wanted)
	return !errors.Is(err, core.ErrUnknown)
}

// Target returns a pane to type into.
func (r Roster) Target(pane core.Pane) input.Target {
	target := input.Target{Server: r.Server, ID: pane.ID, Agents: r.App.Agents, From: "reply", History: r.App.Config.History}
	if pane.Agent == DemoAgent && r.Adapter(pane).Runs == nil { // unless the person has described an agent of that name
		target.Agents, target.History = core.Registry{{Name: DemoAgent, Dialog: readDemoDialog}}, false
	}
	return target
}

// Age returns how long an agent has been in its state, if that is known.
func Age(pane core.Pane, now time.Time) string {
	if pane.Since == 0 {
		return ""
	}
	return format.Span(now.Sub(time.Unix(pane.Since, 0)))
}

// State returns an agent's status, or how its turn ended if that was not the usual way.
func State(pane core.Pane) string {
	if pane.State().Active() || pane.Outcome == "" || pane.Outcome.IsFinish() {
		return lang.Text(string(pane.Status()))
	}
	return lang.Text(core.SanitizeLine(string(pane.Outcome)))
}

// Task returns what an agent was asked to do.
func Task(pane core.Pane) string { return core.SanitizeLine(pane.Conversation.Task()) }

// Message returns when an agent's limit ends, and what it asks, its error or the start of its answer.
func Message(pane core.Pane, now time.Time) string {
	parts := []string{"", pane.Limit(lang.Textf, now), core.SanitizeLine(cmp.Or(pane.Message, pane.Answer))}
	if pane.State() == core.Idle {
		parts[0] = pane.AutoSays(lang.Textf, now)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// ShortNames returns each agent's name by pane id, cut to suit a screen's width. No two are the same.
func (r Roster) ShortNames(screen int) map[string]string {
	width := max(18, screen/6)
	names, uses := map[string]string{}, map[string]int{}
	for _, pane := range r.Agents {
		names[pane.ID] = format.CutMiddle(pane.Name(), width)
		uses[names[pane.ID]]++
	}
	for _, pane := range r.Agents {
		if uses[names[pane.ID]] > 1 {
			names[pane.ID] = format.Cut(pane.Name(), width-len(pane.ID)) + pane.ID
		}
	}
	return names
}

// Adapter returns what is known of a pane's kind of agent.
func (r Roster) Adapter(pane core.Pane) core.Agent { return r.App.Agents.Of(pane) }

// Detail is what has to be read from files.
type Detail struct {
	core.Usage
	Activity
	Branch string
}

// Details reads each agent's Detail, by pane id.
func (r Roster) Details(agents []core.Pane) map[string]Detail {
	details, branch := map[string]Detail{}, git.Cached(git.Branch)
	for _, pane := range agents {
		detail := Detail{Usage: pane.Usage, Branch: branch(pane.LocalDir())}
		if usage := r.Adapter(pane).Usage; usage != nil {
			detail.Usage = usage(pane, proc.EnvOr(pane.Owner.PID, r.App.Getenv))
		}
		detail.Activity = r.activity(pane, detail.Transcript)
		detail.Model = core.SanitizeLine(detail.Model)
		details[pane.ID] = detail
	}
	return details
}

// Context returns the tokens in use, out of the window if that is known: 93k/1M.
func (d Detail) Context() string {
	switch {
	case d.Used <= 0:
		return ""
	case d.Window <= 0:
		return format.Tokens(d.Used)
	}
	return format.Tokens(d.Used) + "/" + format.Tokens(d.Window)
}
