package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

const (
	usage = "agent-report [--agent NAME] [--pid PID] [--quiet] [--outcome OUTCOME] PANE STATE [MESSAGE]"
	help  = "Usage: " + usage + `

Sets the state of a tmux pane. Outside tmux it does nothing.

  PANE          a tmux target, such as %%3; "" is $TMUX_PANE
  STATE         working, blocked, idle, or gone to clear
  MESSAGE       what is being asked, or what went wrong, cut to 200 characters
  --agent NAME  the agent's name, for alerts and lists
  --pid PID     clear the state when this process ends (default: the pane's own)
  --quiet       change the state with no alert and no unseen mark
  --outcome OUTCOME
                with idle, how the turn ended (default: done):
                %s

Flags may stand anywhere. Put -- before a MESSAGE that could look like one.

Example: agent-report --agent deploy --pid $$ "" blocked "Deploy to production?"
`
)

var errUsage = errors.New("usage: " + usage)

// outcomes lists the values of --outcome for a person.
func outcomes() string {
	var words []string
	for _, outcome := range core.Outcomes {
		words = append(words, string(outcome))
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func parse(args []string) (core.Report, error) {
	var report core.Report
	flags := flag.NewFlagSet("agent-report", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&report.Agent, "agent", "", "a name")
	flags.BoolVar(&report.Quiet, "quiet", false, "no value")
	outcome := flags.String("outcome", "", outcomes())
	pid := flags.Int("pid", 0, "the number of a process, such as $$")
	words, err := parseFlags(flags, args)
	if err != nil {
		return report, fmt.Errorf("%w; %w", err, errUsage)
	}
	if len(words) < messageAt {
		return report, fmt.Errorf("give a pane and a state, as in: agent-report \"\" working; %w", errUsage)
	}
	report.Pane, report.At = cmp.Or(words[0], os.Getenv("TMUX_PANE")), core.At(time.Now())
	report.State, report.Message = core.ParseState(words[1]), strings.Join(words[messageAt:], " ")
	report.Outcome = core.Outcome(*outcome)
	report.Quiet = report.Quiet || report.Outcome == core.Interrupted
	for _, process := range proc.Above() {
		report.Ancestors = append(report.Ancestors, process.ProcessID)
	}
	owner, alive := proc.Beside(proc.Self(), *pid)
	switch {
	case report.State == core.None && words[1] != "gone":
		return report, fmt.Errorf("unknown state %q: use working, blocked, idle or gone", words[1])
	case *outcome != "" && !slices.Contains(core.Outcomes, report.Outcome):
		return report, fmt.Errorf("unknown outcome %q: use %s", *outcome, outcomes())
	case *outcome != "" && report.State != core.Idle:
		return report, errors.New("--outcome says how a turn ended, so the state must be idle")
	case report.Pane == "":
		return report, errors.New("no pane was given and $TMUX_PANE is not set: name one, such as %3")
	case *pid != 0 && alive:
		report.Owner = owner.ProcessID
	case *pid != 0 && report.State != core.None:
		return report, fmt.Errorf("--pid %d: no such process; give one that runs, such as $$", *pid)
	}
	return report, nil
}
