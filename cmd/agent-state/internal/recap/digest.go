package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
)

// maxEvents is how many of an agent's latest events a digest tells.
const maxEvents = 5

// story is what one agent did in one pane.
type story struct {
	last           stretch
	dir            string
	worked         time.Duration
	turns, prompts int
	events         []string
}

// Digest returns what each agent did and how it stands now, those that wait first.
func (p Past) Digest() []string {
	stories := p.stories()
	if len(stories) == 0 {
		return []string{"Nothing happened in the last " + p.Period + "."}
	}
	var lines []string
	turns, prompts, waiting := 0, 0, 0
	for _, s := range stories {
		turns, prompts = turns+s.turns, prompts+s.prompts
		if s.last.open && s.last.State.Waits() {
			waiting++
		}
		lines = append(append(lines, ""), p.tell(s)...)
	}
	return slices.Insert(lines, 0, fmt.Sprintf("In the last %s: %s, %s ended, %s. Waiting for you now: %d.",
		p.Period, format.Count(len(stories), "agent"), format.Count(turns, "turn"), format.Count(prompts, "prompt"), waiting))
}

func (p Past) stories() []*story {
	var stories []*story
	current := map[paneKey]*story{}
	for _, s := range p.stretches() {
		told := current[s.key()]
		if told == nil || told.last.Agent != s.Agent {
			told = &story{}
			current[s.key()], stories = told, append(stories, told)
		}
		told.last, told.dir = s, cmp.Or(told.dir, s.Dir)
		p.add(told, s)
	}
	stories = slices.DeleteFunc(stories, func(s *story) bool { return len(s.events) == 0 && s.worked == 0 })
	rank := func(s *story) int {
		if !s.last.open {
			return len(core.Statuses)
		}
		return slices.Index(core.Statuses, s.last.State)
	}
	slices.SortStableFunc(stories, func(a, b *story) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.last.At, b.last.At)) })
	return stories
}

func (p Past) add(told *story, s stretch) {
	wasActive := s.Was == core.StatusWorking || s.Was == core.StatusBlocked
	var event string
	switch {
	case s.State == core.StatusWorking:
		told.worked += p.length(s)
		return
	case s.State == core.StatusBlocked:
		event, told.prompts = "asked", told.prompts+1
	case s.State == core.StatusUnseen:
		event, told.turns = "finished", told.turns+1
	case s.State == core.StatusIdle && wasActive && s.At >= p.From.UnixMilli():
		event, told.turns = "finished or was stopped", told.turns+1
	case s.State == core.StatusGone && wasActive:
		event = "ended or was suspended while " + string(s.Was)
	default:
		return
	}
	if s.State.Waits() && !s.open && !s.lost {
		event += " and waited " + format.Span(time.Duration(s.end-s.At)*time.Millisecond)
	}
	if s.Message != "" {
		event += ": " + core.SanitizeLine(s.Message)
	}
	told.events = append(told.events, p.clock(s.At)+"  "+event)
}

func (p Past) tell(s *story) []string {
	now := "gone"
	switch {
	case s.last.open:
		now = fmt.Sprintf("%s for %s in %s", s.last.State, format.Span(p.Now.Sub(time.UnixMilli(s.last.At))), s.last.Pane)
	case s.last.State != core.StatusGone:
		now = "last known as " + core.SanitizeLine(string(s.last.State))
	}
	who := slices.DeleteFunc([]string{core.SanitizeLine(s.last.Name), core.SanitizeLine(s.last.Agent), format.Path(s.dir)}, func(part string) bool { return part == "" })
	lines := []string{
		strings.Join(who, " · ") + ": " + now,
		fmt.Sprintf("  worked %s, %s ended, %s", format.Span(s.worked), format.Count(s.turns, "turn"), format.Count(s.prompts, "prompt")),
	}
	earlier := max(0, len(s.events)-maxEvents)
	if earlier > 0 {
		lines = append(lines, "  … "+format.Count(earlier, "earlier event"))
	}
	for _, event := range s.events[earlier:] {
		lines = append(lines, "  "+event)
	}
	return lines
}

// clock returns a time of day, with the date unless that is today.
func (p Past) clock(milliseconds int64) string {
	at := time.UnixMilli(milliseconds).In(p.Now.Location())
	if at.Format(time.DateOnly) == p.Now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan 15:04")
}
