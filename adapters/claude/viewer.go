package claude

import (
	"slices"
	"strings"

	"tmux-agent-state/core"
)

// viewer is the source of claude attach and claude agents, which have no session of their own. It tells of the job that is open.
type viewer struct {
	pid    int
	folder string
	open   func(job core.ProcessID) []core.Source

	// job is the last one that was open, and sources are its own for as long as it is.
	job     core.ProcessID
	sources []core.Source
}

// find returns the job that is open. claude agents tells that only by its title, which then is the job's name.
func (v *viewer) find(title string) (core.ProcessID, bool) {
	id := attachedID(v.pid)
	jobs := slices.DeleteFunc(background(v.folder), func(job core.Background) bool {
		if id != "" {
			return job.ID != id
		}
		_, afterMark, _ := strings.Cut(title, " ")
		return job.Spare || job.Held || !job.Attached || job.Name != title && job.Name != afterMark
	})
	if len(jobs) != 1 {
		return core.ProcessID{}, false
	}
	return jobs[0].Process, true
}

func (v *viewer) State(view core.View) core.Signal {
	job, found := v.find(view.Title)
	switch {
	case !found && v.job.PID == 0:
		return core.Signal{}
	case !found:
		v.sources = nil
		return core.Signal{Claim: core.Claim{State: core.Idle, Quiet: true}, Cause: core.ByFile}
	case job != v.job || v.sources == nil:
		v.job, v.sources = job, v.open(job)
	}
	return v.sources[0].State(view)
}

func (v *viewer) Ending(view core.View) core.Signal {
	if v.sources == nil {
		return core.Signal{Claim: core.Claim{State: core.Idle, Quiet: true}, Cause: core.ByFile}
	}
	var end core.Signal
	for _, source := range v.sources {
		end = end.With(source.Ending(view))
	}
	return end
}

func (v *viewer) About(view core.View) core.About {
	if v.sources == nil && v.job.PID != 0 {
		return core.About{Conversation: core.Conversation{ID: core.NoConversation}}
	}
	var all core.About
	for _, source := range v.sources {
		all = all.With(source.About(view))
		view.Conversation, view.Usage = view.Conversation.With(all.Conversation), view.Usage.With(all.Usage)
	}
	return all
}
