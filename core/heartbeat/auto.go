package heartbeat

import (
	"maps"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/auto"
	"tmux-agent-state/core/input"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/core/store"
	"tmux-agent-state/tmux"
)

// autos runs auto-continue. Its memory is in the panes' options, so a heartbeat takes up where the last one was.
type autos struct {
	// typing holds, by pane id, the jobs that are under way, and those whose result is not stored yet.
	typing map[string]autoJob
	typed  chan autoJob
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
	for _, pane := range panes {
		stored := pane.AutoState
		if !pane.Auto && stored == (core.AutoState{}) {
			continue
		}
		job, typing := h.typing[pane.ID]
		if job.done && stored != (core.AutoState{}) {
			pane.AutoState = auto.Settle(stored, job.pane.AutoState, job.turn, job.refusal)
		}
		situation := auto.Situation{Pane: pane, Unsure: unsettled[pane.ID] || typing && !job.done}
		if pane.State == core.Idle {
			situation.Pane.Usage = h.system.usage(pane)
		}
		for _, client := range viewers {
			if client.Pane == pane.ID {
				situation.LastKey = max(situation.LastKey, core.At(time.Unix(client.LastKey, 0)))
			}
		}
		plan := auto.Decide(situation, h.settings.Auto, core.At(time.Now()))
		switch {
		case plan.State == core.AutoState{}: // the next agent in the pane must not inherit it
			lines = append(lines, []tmux.Command{store.SetAutoState(pane.ID, plan.State), tmux.SetOnPane(pane.ID, store.AutoOption, ""), store.SetMark(pane.ID)})
		case plan.State != stored:
			lines = append(lines, []tmux.Command{store.SetAutoState(pane.ID, plan.State)})
			h.readWithin(0) // which tells the followers
		}
		if plan.Wake != 0 {
			h.decideWithin(time.Until(plan.Wake.Time()))
		}
		if plan.Action != auto.Nothing {
			jobs = append(jobs, autoJob{pane: pane, action: plan.Action})
		}
	}
	maps.DeleteFunc(h.typing, func(_ string, job autoJob) bool { return job.done })
	return jobs, lines
}

func (h *heartbeat) startTyping(job autoJob) {
	h.typing[job.pane.ID] = job
	work := h.system.autoType(job.pane, job.action)
	go func() {
		job.turn, job.refusal = work()
		job.done = true
		h.typed <- job
	}()
}

func (s *realSystem) usage(pane core.Pane) core.Usage {
	if read := s.registry.Of(pane).Usage; read != nil {
		return read(pane, proc.Env(pane.Owner.PID))
	}
	return pane.Usage
}

func (s *realSystem) autoType(pane core.Pane, action auto.Action) func() (int, error) {
	target, keepHistory := input.Target{Server: s.server, ID: pane.ID, Agents: s.registry}, s.config.Config.History
	return func() (int, error) { return auto.Type(target, pane, action, keepHistory) }
}
