package recap

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/git"
	"tmux-agent-state/core/plumbing/lang"
)

// waits are a project's.
type waits struct {
	project                  string
	dialogs, finishes        int
	blocked, unseen, longest time.Duration
}

func (w *waits) total() time.Duration { return w.blocked + w.unseen }

// Stats returns a table of how often and how long agents waited for the person, by project.
func (p Past) Stats() []string {
	projects, lost := p.waitsByProject()
	if len(projects) == 0 {
		return []string{lang.Textf("No agent waited for you in the last %s.", p.Period)}
	}
	rows := [][]string{lang.Texts("PROJECT", "DIALOGS", "BLOCKED", "FINISHES", "UNSEEN", "LONGEST", "")}
	var total time.Duration
	count := 0
	for _, w := range projects {
		total, count = total+w.total(), count+w.dialogs+w.finishes
		rows = append(rows, []string{
			cmp.Or(format.Path(w.project, p.Home), lang.Text("(unknown)")), fmt.Sprint(w.dialogs), format.Span(w.blocked), fmt.Sprint(w.finishes), format.Span(w.unseen), format.Span(w.longest),
			bar(w, projects[0].total()),
		})
	}
	lines := []string{lang.Textf("In the last %s agents waited for you %s, %s in all.", p.Period, lang.Count(count, "%d time", "%d times"), format.Span(total)), ""}
	lines = append(append(lines, format.Table(rows)...), "", lang.Text("█ blocked on a dialog   ░ finished and not yet seen"))
	if lost > 0 {
		lines = append(lines, lang.Textf("Counted, but with no known end and so no time: %s.", lang.Count(lost, "%d wait", "%d waits")))
	}
	first := p.Now
	if len(p.Entries) > 0 {
		first = time.UnixMilli(p.Entries[0].At)
	}
	if first.After(p.From) {
		lines = append(lines, lang.Textf("The history begins %s.", first.Format(lang.Text("on 2 Jan at 15:04"))))
	}
	return lines
}

// StatsJSON returns the figures of Stats, to be encoded.
func (p Past) StatsJSON() any {
	type project struct {
		// Project is the project's full path.
		Project string `json:"project"`
		// Dialogs is how often an agent became blocked.
		Dialogs int `json:"dialogs"`
		// Blocked is how long agents were blocked.
		Blocked int64 `json:"blocked_seconds"`
		// Finishes is how many turns ended while you were not looking.
		Finishes int `json:"finishes"`
		// Unseen is how long those stayed unseen.
		Unseen int64 `json:"unseen_seconds"`
		// Longest is the longest wait.
		Longest int64 `json:"longest_seconds"`
	}
	all, lost := p.waitsByProject()
	projects := []project{}
	for _, w := range all {
		projects = append(projects, project{w.project, w.dialogs, seconds(w.blocked), w.finishes, seconds(w.unseen), seconds(w.longest)})
	}
	return struct {
		header
		// Lost is how many waits have no known end, and so add no time.
		Lost int `json:"waits_without_end"`
		// Projects are the projects in which an agent waited.
		Projects []project `json:"projects"`
	}{p.header(), lost, projects}
}

func seconds(d time.Duration) int64 { return int64(d / time.Second) }

// waitsByProject returns the projects that waited longest first, and how many waits have no known end.
func (p Past) waitsByProject() (projects []*waits, lost int) {
	byProject, projectOf := map[string]*waits{}, map[string]string{}
	for _, entry := range p.Entries { // one line that knows serves the older lines of its folder
		projectOf[entry.Dir] = cmp.Or(projectOf[entry.Dir], entry.Repository)
	}
	for _, s := range p.stretches() {
		if !s.State.Waits() || !p.covers(s) {
			continue
		}
		if projectOf[s.Dir] == "" {
			projectOf[s.Dir] = cmp.Or(git.Repository(s.Dir), s.Dir)
		}
		project := cmp.Or(s.Repository, projectOf[s.Dir])
		w := cmp.Or(byProject[project], &waits{project: project})
		byProject[project] = w
		length := p.length(s)
		w.longest = max(w.longest, length)
		if s.State == core.StatusBlocked {
			w.dialogs, w.blocked = w.dialogs+1, w.blocked+length
		} else {
			w.finishes, w.unseen = w.finishes+1, w.unseen+length
		}
		if s.lost {
			lost++
		}
	}
	return slices.SortedFunc(maps.Values(byProject), func(a, b *waits) int {
		return cmp.Or(cmp.Compare(b.total(), a.total()), cmp.Compare(a.project, b.project))
	}), lost
}

func bar(w *waits, most time.Duration) string {
	const width = 16
	cells := func(d time.Duration) int { return int(math.Ceil(width * float64(d) / float64(max(most, 1)))) }
	return strings.Repeat("█", cells(w.blocked)) + strings.Repeat("░", cells(w.total())-cells(w.blocked))
}
