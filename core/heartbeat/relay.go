package heartbeat

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// relayEvery is how often a relay is repeated, so that the outer tmux can tell a silent link from a steady state.
const relayEvery = 600 * time.Millisecond

// relayFrom marks this heartbeat's relays. They come back to it if the server is attached from one of its own panes through ssh.
var relayFrom = rand.Int64()

// RelayJob is what to tell which clients.
type RelayJob struct {
	core.Relay
	clients []tmux.Client
}

// next returns the job for the panes as they are now, and for the alerts that are going out.
func (j RelayJob) next(clients []tmux.Client, panes []core.Pane, due []alert.Alert) RelayJob {
	before := j.clients
	j.clients = slices.DeleteFunc(slices.Clone(clients), func(client tmux.Client) bool {
		// A client in one of our own panes would hand the relay back to us.
		return !client.InTmux() || slices.ContainsFunc(panes, func(pane core.Pane) bool { return pane.TTY == client.TTY })
	})
	if !slices.EqualFunc(before, j.clients, func(a, b tmux.Client) bool { return a.PID == b.PID }) {
		j.Relay = core.Relay{} // an old alert is no news to a new client
	}
	if j.Worst = core.WorstRelayed(panes); len(j.clients) == 0 || j.Worst.State == core.None {
		return RelayJob{}
	}
	j.From = relayFrom
	for _, one := range due {
		if j.takes(one) {
			j.Alert, j.Alerted = core.RelayedOf(one.Panes[0]), time.Now().UnixMilli()
		}
	}
	return j
}

// takes reports whether an alert is left to the outer tmux.
func (j RelayJob) takes(due alert.Alert) bool {
	return len(j.clients) > 0 && due.To.Local() && !due.Kind.IsWarning()
}

// relayer writes to the terminals beside the heartbeat, since a dead link takes nothing in.
type relayer struct {
	jobs chan RelayJob
	done chan struct{}
}

// Relay replaces the job that is being repeated. It never waits.
func (r *relayer) Relay(job RelayJob) {
	if r.jobs == nil && len(job.clients) == 0 {
		return
	}
	if r.jobs == nil {
		r.jobs, r.done = make(chan RelayJob, 1), make(chan struct{})
		go r.run()
	}
	select {
	case <-r.jobs:
	default:
	}
	r.jobs <- job
}

func (r *relayer) run() {
	defer close(r.done)
	var job RelayJob
	for open := true; open; {
		var again <-chan time.Time
		if len(job.clients) > 0 {
			again = time.After(relayEvery)
		}
		before := job.clients
		select {
		case job, open = <-r.jobs:
		case <-again:
		}
		if len(job.clients) == 0 {
			write(before, core.RelayEnd)
		}
		write(job.clients, job.Sequence(time.Now().UnixMicro()))
	}
}

// endRelay takes the mark off the outer tab.
func (r *relayer) endRelay() {
	if r.jobs != nil {
		close(r.jobs)
		<-r.done
	}
}

// write serves the clients side by side, so that dead ones cannot make a live one's relay lapse.
func write(clients []tmux.Client, text string) {
	var writes sync.WaitGroup
	for _, client := range clients {
		if proc.Alive(client.PID) { // else its terminal is somebody else's by now
			writes.Go(func() { _ = client.Write(text) }) // the next one may get through
		}
	}
	writes.Wait()
}
