package heartbeat

import (
	"context"
	"maps"
	"os"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/autoprompt"
	"tmux-agent-state/core/act/awake"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/decide/auto"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// autos runs auto-continue. Its memory is in the panes' options, so a heartbeat takes up where the last one was.
type autos struct {
	// typing holds, by pane id, the jobs that are under way, and those whose result is not stored yet.
	typing map[string]autoJob
	typed  chan autoJob
	wakefulness
}

// wakefulness is how keeping the machine from idle sleep stands. It is zero while no agent has auto-continue.
type wakefulness struct {
	letSleep  context.CancelFunc
	sleepNews <-chan error
	// awake and sleeps are as in core.AutoState.
	awake  bool
	sleeps string
}

func (h *heartbeat) keepAwake(wanted bool) {
	switch {
	case wanted && h.letSleep == nil:
		ctx, cancel := context.WithCancel(context.Background())
		h.letSleep, h.sleepNews = cancel, h.system.KeepAwake(ctx)
	case !wanted && h.letSleep != nil:
		h.letSleep()
		h.wakefulness = wakefulness{}
	}
}

func (w *wakefulness) noteSleepResult(failure error) {
	w.awake, w.sleeps = failure == nil, ""
	if failure != nil {
		w.sleeps = failure.Error()
	}
}

// autoJob is an Action on a pane, which is as it was before.
type autoJob struct {
	pane    core.Pane
	action  auto.Action
	done    bool
	turn    int
	refusal error
}

func newAutos() autos { return autos{typing: map[string]autoJob{}, typed: make(chan autoJob)} }

// decideAuto returns what is to be typed, and the lines that must be stored before.
func (h *heartbeat) decideAuto(panes []core.Pane, viewers []tmux.Client, unsettled map[string]bool) (jobs []autoJob, lines [][]tmux.Command) {
	running := false
	for _, pane := range panes {
		stored := pane.AutoState
		if !pane.Auto && stored == (core.AutoState{}) && pane.AutoOrder == (core.AutoOrder{}) {
			continue
		}
		job, typing := h.typing[pane.ID]
		if job.done && stored != (core.AutoState{}) && job.pane.AutoOrder.At == pane.AutoOrder.At {
			pane.AutoState = auto.Settle(stored, job.pane.AutoState, job.turn, job.refusal)
		}
		situation := auto.Situation{Pane: pane, Unsure: unsettled[pane.ID] || typing && !job.done}
		if pane.State() == core.Idle {
			situation.Pane.Usage = h.system.Usage(pane)
		}
		for _, client := range viewers {
			if client.Pane == pane.ID {
				situation.LastKey = max(situation.LastKey, core.At(time.Unix(client.LastKey, 0)))
			}
		}
		plan := auto.Decide(situation, h.settings.Auto, core.At(time.Now()))
		plan.State.Awake, plan.State.Sleeps = h.awake, h.sleeps
		line := []tmux.Command{store.RequireAutoOrder(pane)}
		switch {
		case plan.Order == core.AutoOrder{}:
			lines = append(lines, append(line, store.StopAuto(pane.ID)...))
			h.readWithin(checkEvery) // which tells the followers
		case plan.State != stored || plan.Order != pane.AutoOrder:
			lines = append(lines, append(line, store.SetAutoOrder(pane.ID, plan.Order), store.SetAutoState(pane.ID, plan.State)))
			h.readWithin(0) // which tells the followers
		}
		running = running || plan.Order.Owner.PID != 0
		if plan.Wake != 0 {
			h.decideWithin(time.Until(plan.Wake.Time()))
		}
		if plan.Action != auto.Nothing {
			jobs = append(jobs, autoJob{pane: pane, action: plan.Action})
		}
	}
	h.keepAwake(running)
	maps.DeleteFunc(h.typing, func(_ string, job autoJob) bool { return job.done })
	return jobs, lines
}

func (h *heartbeat) startTyping(job autoJob) {
	h.typing[job.pane.ID] = job
	work := h.system.AutoType(job.pane, job.action)
	go func() {
		job.turn, job.refusal = work()
		job.done = true
		h.typed <- job
	}()
}

func (*realSystem) KeepAwake(ctx context.Context) <-chan error { return awake.Keep(ctx) }

func (s *realSystem) Usage(pane core.Pane) core.Usage {
	if read := s.registry.Of(pane).Usage; read != nil {
		return read(pane, proc.EnvOr(pane.Owner.PID, os.Getenv))
	}
	return pane.Usage
}

func (s *realSystem) AutoType(pane core.Pane, action auto.Action) func() (int, error) {
	target, keepHistory := input.Target{Server: s.server, ID: pane.ID, Agents: s.registry}, s.config.Config.History
	return func() (int, error) { return autoprompt.Type(target, pane, action, keepHistory) }
}
