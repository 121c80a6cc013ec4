// Package dispatch runs the alert policy against a tmux server, and sends what it decides.
//
// Nothing is kept in the process: the panes' records say what is due, and a ledger in tmux says what
// has been dealt with. So any agent-alert can take up the work of one that was killed.
package dispatch

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/alert"
	"tmux-agent-state/core/alert/channel"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/core/watch"
	"tmux-agent-state/tmux"
)

const (
	tmuxDeadline = 5 * time.Second
	// recheck is the longest wait. It bounds how long we outlive an answered dialog or an uninstall, and how late we see the clock jump.
	recheck = 3 * time.Second
	// maxFailures is how many rounds in a row may fail on a server that lives.
	maxFailures = 10
	retry       = 200 * time.Millisecond
	// maxMessage is for the status line. tmux drops a message of over 8 KB, and escaping can make it four times as long.
	maxMessage = 1900
)

var (
	errRaced    = errors.New("the ledger keeps changing while it is being written")
	errReplaced = errors.New("another tmux server has the socket")
)

// Agents returns the adapters, given the user's settings.
type Agents func(config.Config) []core.Agent

type dispatcher struct {
	server     tmux.Server
	agents     Agents
	announced  map[string]core.UnixMicro
	deliveries sync.WaitGroup
}

// Run serves until nothing is pending, the server has gone, or a newer agent-alert takes over.
// announced holds the changes that this one was started for, by pane id.
func Run(server tmux.Server, agents Agents, announced map[string]core.UnixMicro) error {
	if len(announced) > 0 {
		time.Sleep(alert.Settle)
	}
	d := &dispatcher{server: server, agents: agents, announced: announced}
	err := d.serve()
	d.deliveries.Wait()
	if !d.server.Alive() {
		wake.RemoveFiles(server)
		return nil
	}
	return err
}

func (d *dispatcher) serve() error {
	turn, ours := takeTurn(d.server)
	if !ours {
		return nil
	}
	defer turn.leave()
	for failures := 0; ; {
		wait, err := d.round()
		switch {
		case errors.Is(err, errReplaced) || err == nil && wait == 0:
			return nil
		case err == nil:
			failures = 0
		case failures == maxFailures || !d.server.Alive():
			return err
		default:
			failures, wait = failures+1, retry
		}
		if !turn.sleep(min(wait, recheck)) {
			return nil
		}
	}
}

// round decides once, and returns when to do so again.
func (d *dispatcher) round() (time.Duration, error) {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	settings, _ := config.Load(paths.Config())
	state, err := d.server.ReadAlerts(ctx)
	if err != nil {
		return 0, err
	}
	if d.server.PID != state.Server.PID {
		return 0, errReplaced
	}
	situation := alert.Situation{Panes: state.Panes, Ledger: alert.ParseLedger(state.Ledger), Quiet: alert.Quiet(state.Quiet), Announced: d.announced}
	now := core.At(time.Now())
	plan := alert.Decide(situation, settings.Alerts, now)
	if len(plan.Alert.Panes) > 0 { // only the panes that would ring are worth a look at their agents
		situation.Contradicted = d.contradicted(ctx, plan.Alert.Panes, settings)
		plan = alert.Decide(situation, settings.Alerts, now)
	}

	step := tmux.AlertStep{Ledger: plan.Ledger.String(), EndQuiet: state.Quiet != "" && !plan.Ledger.Quiet, Notes: plan.Notes}
	if len(plan.Alert.Panes) > 0 {
		step.Message = plan.Alert.Line(maxMessage)
	}
	if step.Ledger != state.Ledger || step.EndQuiet {
		// Not ctx, which may have almost run out: a step that is cut short may be taken without our knowing.
		ctx, cancel := context.WithTimeout(context.Background(), 6*tmuxDeadline)
		defer cancel()
		if taken, err := d.server.TakeAlertStep(ctx, state, step); !taken {
			return 0, cmp.Or(err, errRaced)
		}
	}
	d.announced = nil
	if len(plan.Alert.Panes) > 0 {
		delivery := &channel.Delivery{Alert: plan.Alert, Settings: settings, Server: d.server, Clients: state.Clients}
		d.deliveries.Go(func() { d.deliver(delivery, plan.Notes[plan.Alert.Panes[0].ID]) })
	}
	return plan.Wait, nil
}

// contradicted asks each pane's agent whether the record is true.
func (d *dispatcher) contradicted(ctx context.Context, panes []core.Pane, settings config.Config) map[string]bool {
	agents, contradicted := d.agents(settings), map[string]bool{}
	var group sync.WaitGroup
	var mutex sync.Mutex
	for _, pane := range panes {
		group.Go(func() {
			seen := watch.Once(ctx, d.server, agents, pane)
			mutex.Lock()
			defer mutex.Unlock()
			contradicted[pane.ID] = seen.ProcessStatus != core.Running || seen.Settling || pane.Contradicts(seen.Evidence)
		})
	}
	group.Wait()
	return contradicted
}
