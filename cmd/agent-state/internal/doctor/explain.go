package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/watch"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// Fact is one line of an explanation.
type Fact struct{ Name, Text string }

// Explain says why a pane shows what it shows.
func Explain(server tmux.Server, target string) ([]Fact, error) {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	snapshot, err := store.Read(ctx, server, target)
	if err != nil || len(snapshot.Panes) != 1 {
		return nil, fmt.Errorf("read pane %q: %w; `agent-state list` shows the panes that have an agent", target, cmp.Or(err, errors.New("no such pane")))
	}
	pane := snapshot.Panes[0]
	settings, _ := config.Read(paths.Config())
	agents := adapters.Load(settings)
	facts := []Fact{{"pane", describePane(pane)}}
	if pane.Record == (core.Record{}) {
		return append(facts, Fact{"shows", "nothing: " + whyNoAgent(pane, agents, settings)}), nil
	}
	seen := watch.Once(ctx, server, agents, pane)
	note, _ := server.Run(ctx, tmux.Command{"show-options", "-pqv", "-t", pane.ID, store.AlertOption})
	heartbeat := "running"
	if _, stopped := stream.Stopped(snapshot.Server); stopped || !stream.Try(snapshot.Server, stream.Call{}) {
		heartbeat = "not running; the next report or change of window starts it"
	}
	return append(facts,
		Fact{"agent", describeOwner(pane, seen)},
		Fact{"shows", describeState(pane)},
		Fact{"outcome", describeOutcome(pane)},
		Fact{"auto", cmp.Or(pane.AutoSays(fmt.Sprintf, time.Now()), "off")},
		Fact{"last report", describeReport(pane.Report)},
		Fact{"authority", describeAuthority(pane, seen, agents)},
		Fact{"alert", describeAlert(pane, strings.TrimSpace(note))},
		Fact{"heartbeat", heartbeat},
	), nil
}

var noAlertReasons = map[core.NoAlertReason]string{
	core.NoAlertQuiet:   "the change was a quiet one, such as an interrupt, a denial or a start",
	core.NoAlertRoutine: "the agent neither became blocked nor finished a turn",
	core.NoAlertWatched: "the pane was being watched",
	core.NoAlertRelayed: "the tmux in the pane decides when to alert",
}

func phrase(cause core.Cause) string {
	return cmp.Or(map[core.Cause]string{
		core.ByReport: "a report", core.ByFile: "the session file", core.ByTitle: "the title", core.ByScreen: "the screen",
		core.BySuspend: "the process was suspended", core.ByResume: "the process resumed", core.ByVisit: "the window was visited",
		core.ByStart: "the agent started, and has had no prompt yet", core.ByExit: "the process ended",
		core.ByRelay: "the tmux in the pane",
	}[cause], string(cause))
}

func describePane(pane core.Pane) string {
	watched := "not watched"
	if pane.Watched {
		watched = "watched"
	}
	return fmt.Sprintf("%s in %s:%d (%s), %s", pane.ID, pane.Session, pane.WindowIndex, pane.Window, watched)
}

func whyNoAgent(pane core.Pane, agents []core.Agent, settings config.Config) string {
	tree := proc.ReadTree()
	agent, process, found := tree.Find(pane.PID, agents)
	if _, origin, linked := proc.FindLink(tree.Family(pane.PID), settings.RemotePrograms); linked && !found {
		return fmt.Sprintf("%s leads to %s, ", origin.Via, origin.Host) + whyNoRemoteAgent(pane, agents, settings)
	}
	runs := fmt.Sprintf("%s runs in it (pid %d), ", agent.Name, process.PID)
	switch {
	case !found:
		return "no agent that we know runs in it, and nothing has reported"
	case !agent.Hookless:
		return runs + "but its plugin has not reported and its screen shows no state; see agent-state doctor, and restart it if it began before the install"
	case !settings.Discover:
		return runs + "but no hook has reported and discover is false"
	}
	return runs + "but neither a hook nor its title, screen or session file has shown a state yet"
}

func whyNoRemoteAgent(pane core.Pane, agents core.Registry, settings config.Config) string {
	switch {
	case !settings.Remote || !settings.Discover:
		return "but nothing there is looked at while remote or discover is false"
	case !agents.MayBeRemote(pane.Title, pane.Path):
		return fmt.Sprintf("but the title %q is no agent's; a tmux there hides its agents unless it was installed with --relay", pane.Title)
	}
	return "and the title or path may be an agent's, but the screen shows no agent's input box or dialog, and no tmux is relaying"
}

// describeRemote says what is known of a remote agent, and how.
func describeRemote(pane core.Pane) string {
	where := fmt.Sprintf("%s on %s, behind %s (pid %d)", pane.Agent, pane.Origin.Host, pane.Origin.Via, pane.Owner.PID)
	if pane.Reporter == core.FromRelay {
		return where + ", the most urgent agent of a tmux there; answer it inside that tmux"
	}
	return where + ", known only by its title and screen, so with no task, answer, model, auto-continue or restore"
}

func describeOwner(pane core.Pane, seen state.Observation) string {
	if pane.Remote() && !pane.Crashed() {
		return describeRemote(pane)
	}
	life := map[core.ProcessStatus]string{core.Running: "running", core.Suspended: "suspended", core.Dead: "gone"}[seen.ProcessStatus]
	return fmt.Sprintf("%s, pid %d, %s", cmp.Or(pane.Agent, "unnamed"), cmp.Or(pane.Owner.PID, pane.PID), life)
}

func describeClaim(state core.State, message string) string {
	if message == "" {
		return state.String()
	}
	return fmt.Sprintf("%s (%s)", state, message)
}

func describeState(pane core.Pane) string {
	text := cmp.Or(describeClaim(pane.State(), pane.Message), "nothing")
	if pane.Crashed() {
		text = "the mark of a crash, until it is seen"
	} else if pane.Failure() {
		text += ", with the mark of a failure"
	} else if pane.Unseen {
		text += ", finished and not yet seen"
	}
	if pane.Changed != 0 {
		text += fmt.Sprintf(", changed %s; the cause: %s", ago(pane.Changed.Time()), phrase(pane.Cause))
	}
	return text
}

func describeOutcome(pane core.Pane) string {
	text := cmp.Or(map[core.Outcome]string{
		core.Done: "done", core.Failed: "failed: an error ended the turn", core.Limited: "limited: a usage limit ended the turn",
		core.Interrupted: "interrupted: the turn was stopped, or a request denied", core.Crashed: "crashed: the agent died in mid-turn",
		core.Ended: "ended: the agent does not show whether the turn went well",
	}[pane.Outcome], "none yet")
	if limit := pane.Limit(fmt.Sprintf, time.Now()); limit != "" {
		text += "; " + limit
	}
	if pane.Resumes {
		text += ", and then it goes on by itself"
	}
	return text
}

func describeReport(last core.Claim) string {
	if last.State == core.None || last.At == 0 {
		return "none"
	}
	return describeClaim(last.State, last.Message) + ", " + ago(last.At.Time())
}

func describeAuthority(pane core.Pane, seen state.Observation, agents []core.Agent) string {
	switch {
	case pane.Reporter == core.FromRelay:
		return "the tmux in the pane, for as long as it keeps sending"
	case pane.Remote() && seen.ProcessStatus == core.Suspended || pane.Remote() && pane.State() == core.None:
		return "the screen, which has stopped moving in mid-turn: the link is silent, or the agent has died"
	case seen.ProcessStatus != core.Running:
		return "the process, which stands above any report"
	case seen.State != core.None:
		return fmt.Sprintf("%s, according to %s", describeClaim(seen.State, seen.Message), phrase(seen.Cause))
	case slices.ContainsFunc(agents, func(agent core.Agent) bool { return agent.Name == pane.Agent && agent.Hookless }):
		return "says nothing now, so the state stands"
	}
	return "its own reports, while the process lives"
}

func describeAlert(pane core.Pane, note string) string {
	if pane.NoAlert == "" {
		return cmp.Or(note, "one is due, and has not been delivered; see agent-state doctor")
	}
	return strings.TrimSuffix("none for this change: "+noAlertReasons[pane.NoAlert]+". Before that: "+note, ". Before that: ")
}
