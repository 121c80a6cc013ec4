package board

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/observe/git"
	"tmux-agent-state/core/observe/plans"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/tmux"
)

const (
	// lookEvery is how often the times of files are asked, and previewEvery how often a screen that moves is captured.
	lookEvery    = time.Second
	previewEvery = 500 * time.Millisecond
	// factsEvery is how often the facts are read while something happens, and restEvery how often while nothing does.
	factsEvery = 3 * time.Second
	restEvery  = 5 * time.Minute
	// redrawEvery is how far behind an age may be.
	redrawEvery = 20 * time.Second
	// memoryEvery is longer, since that reads every process.
	memoryEvery = 10 * time.Second
	// terminalStep is a little over the steps in which Linux moves the time of a terminal's last write.
	terminalStep = 9 * time.Second
)

// facts is what the board shows beside the list and the preview.
type facts struct {
	// app has config.toml and the descriptions as they are now.
	app     app.App
	marks   map[core.Status]display.MarkStyle
	details map[string]roster.Detail
	ended   []saved.Agent
	memory  map[string]int64
	plans   []core.PlanWindow
}

// timePassed only has the board drawn.
type timePassed struct{}

// lookout finds the changes that the heartbeat does not announce. Each message makes Bubble Tea draw, and keeps its
// timer running for a while, so the lookout works beside it, and asks the times of files before it reads or runs anything.
type lookout struct {
	// latest is the board as it is drawn. The lookout must not touch what the board changes in place, such as the drafts.
	latest atomic.Pointer[model]

	plans    plans.Reader
	read     time.Time
	modified [2]time.Time
	// weighed is when the memory was read, and agents how many there were.
	weighed time.Time
	agents  int
}

func (l *lookout) run(ctx context.Context, send func(tea.Msg)) {
	pins, _ := rundir.Path(l.latest.Load().roster.Server, arrangementFile)
	var drawn time.Time
	for ctx.Err() == nil {
		m, pause := l.latest.Load(), lookEvery
		due := l.factsDue(m, [2]time.Time{modified(m.app().ConfigPath), modified(pins)})
		if pane, ok := m.selectedAgent(); ok && (due || writes(pane)) {
			pause = previewEvery
			if now, changed := newPreview(m); changed {
				send(now)
			}
		}
		switch {
		case due:
			send(l.facts(ctx, m))
			drawn = time.Now()
		case time.Since(drawn) >= redrawEvery:
			send(timePassed{})
			drawn = time.Now()
		}
		time.Sleep(pause)
	}
}

func newPreview(m *model) (now preview, changed bool) {
	capture := m.capture()
	if capture == nil {
		return now, false
	}
	now, ok := capture().(preview)
	return now, ok && !slices.Equal(now.lines, m.preview.lines)
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// writes reports whether a pane's screen may have changed lately.
func writes(pane core.Pane) bool { return time.Since(modified(pane.TTY)) < terminalStep }

func (l *lookout) factsDue(m *model, modified [2]time.Time) bool {
	before, age := l.modified, time.Since(l.read)
	l.modified = modified
	switch {
	case modified != before || age >= restEvery:
		return true
	case age < factsEvery:
		return false
	}
	return l.stirred(m) || slices.ContainsFunc(m.roster.Agents, func(pane core.Pane) bool {
		return pane.State() == core.Working && writes(pane)
	})
}

// stirred reports whether the list has changed or a key was pressed since the last read, or so shortly before it
// that the agents' files may not have followed yet.
func (l *lookout) stirred(m *model) bool { return l.read.Before(m.stirred.Add(time.Second)) }

// facts reads an agent's own files only if it has done something, or the person has.
func (l *lookout) facts(ctx context.Context, m *model) facts {
	stirred := l.stirred(m)
	l.read = time.Now()
	agents := m.roster
	agents.App = agents.App.Loaded()
	found := facts{app: agents.App, marks: readMarks(ctx, agents), details: map[string]roster.Detail{}}
	found.ended = saved.Ended(saved.Identify(agents.Server))
	found.plans = agents.Plans(&l.plans)
	var stale []core.Pane
	branch := git.Cached(git.Branch)
	for _, pane := range agents.Agents {
		detail, known := m.details[pane.ID]
		detail.Branch = branch(pane.LocalDir())
		found.details[pane.ID] = detail
		if !known || stirred || writes(pane) {
			stale = append(stale, pane)
		}
	}
	maps.Copy(found.details, agents.Details(stale))
	found.memory = m.memory
	if len(stale) > 0 && time.Since(l.weighed) >= memoryEvery || len(agents.Agents) != l.agents {
		found.memory, l.weighed, l.agents = agents.Memory(agents.Agents), l.read, len(agents.Agents)
	}
	return found
}

// readMarks leaves tmux alone while no mark shows.
func readMarks(ctx context.Context, agents roster.Roster) map[core.Status]display.MarkStyle {
	if len(agents.Agents) == 0 {
		return agents.Marks
	}
	ctx, cancel := context.WithTimeout(ctx, tmux.Deadline)
	defer cancel()
	printed, err := agents.Server.Run(ctx, display.ShowMarks())
	if err != nil { // nobody has asked, and the next read may work
		return agents.Marks
	}
	return display.Marks(printed)
}
