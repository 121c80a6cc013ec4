package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
)

// maxEvents is how many of an agent's latest events a digest tells.
const maxEvents = 5

// wording is for the kinds of event that do not read well as they are.
var wording = map[string]string{
	string(core.Done): "finished",
	ended:             "turn ended",
	left:              "quit or was suspended in mid-turn",
	unfinished:        "was working, and nothing later is known",
}

// DigestJSON returns the agents of Digest with all their events, to be encoded.
func (p Past) DigestJSON() any {
	return struct {
		header
		Agents []*story `json:"agents"`
	}{p.header(), p.stories()}
}

// Digest returns what failed, what waits, and what each agent was asked and answered. It wraps to a width other than 0.
func (p Past) Digest(width int) []string {
	stories := p.stories()
	if len(stories) == 0 {
		return []string{"Nothing happened in the last " + p.Period + "."}
	}
	var failed, waits, each []string
	turns, dialogs, waiting := 0, 0, 0
	for _, s := range stories {
		turns, dialogs = turns+s.Turns, dialogs+s.Dialogs
		if s.Failure != nil {
			who := s.who()
			if s.WentOn {
				who += " (went on later)"
			}
			failed = append(failed, p.tellEvent(*s.Failure, who+": ", width)...)
		}
		if s.Waiting {
			waiting++
			if !s.last().Outcome.IsFailure() {
				waits = append(waits, p.tellEvent(s.Events[len(s.Events)-1], s.who()+": ", width)...)
			}
		}
		each = append(append(each, ""), p.tell(s, width)...)
	}
	summary := fmt.Sprintf("In the last %s: %s, %s ended, %s. Waiting for you now: %d.",
		p.Period, format.Count(len(stories), "agent"), format.Count(turns, "turn"), format.Count(dialogs, "dialog"), waiting)
	return slices.Concat(wrap("", summary, width), section("FAILED", failed), section("WAITING", waits), section("AGENTS", each[1:]))
}

func section(heading string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return append([]string{"", heading}, lines...)
}

func (s *story) who() string {
	if s.Pane == "" {
		return cmp.Or(s.Name, s.Agent)
	}
	return cmp.Or(s.Name, s.Agent) + " in " + s.Pane
}

func (p Past) tell(s *story, width int) []string {
	now, last := string(s.State), s.last()
	switch {
	case s.State == core.StatusGone:
	case s.Pane == "":
		now = "last known as " + now
	default:
		now += fmt.Sprintf(" for %s in %s", format.Span(p.Now.Sub(time.UnixMilli(last.At))), s.Pane)
		if s.State == core.StatusWorking && last.ResetsAt != 0 {
			now += ", " + core.Ending{ResetsAt: last.ResetsAt}.Limit(p.Now)
		}
	}
	who := slices.DeleteFunc([]string{s.Name, s.Agent, format.Path(s.Dir)}, func(part string) bool { return part == "" })
	lines := wrap("", strings.Join(who, " · ")+": "+now, width)
	if s.Task != "" {
		lines = append(lines, wrap("  task: ", s.Task, width)...)
	}
	lines = append(lines, fmt.Sprintf("  worked %s, %s ended, %s", span(s.Worked), format.Count(s.Turns, "turn"), format.Count(s.Dialogs, "dialog")))
	earlier := max(0, len(s.Events)-maxEvents)
	if earlier > 0 {
		lines = append(lines, "  … "+format.Count(earlier, "earlier event"))
	}
	for _, e := range s.Events[earlier:] {
		lines = append(lines, p.tellEvent(e, "", width)...)
	}
	return lines
}

func (p Past) tellEvent(e event, who string, width int) []string {
	text, detail := cmp.Or(wording[e.Kind], e.Kind), cmp.Or(e.Message, e.Answer)
	switch limit := (core.Ending{ResetsAt: e.ResetsAt}).Limit(p.Now); {
	case e.Kind == string(core.Limited):
		text = cmp.Or(limit, text)
	case limit != "":
		text += ", " + limit
	case e.Kind == string(core.Done):
		detail = cmp.Or(e.Answer, e.Message)
	}
	if e.Waited != nil {
		text += ", waited " + span(*e.Waited)
	}
	if detail != "" {
		text += ": " + detail
	}
	return wrap("  "+p.clock(e.At)+"  ", who+text, width)
}

// wrap returns text that is safe to print, in lines that hang from a label.
func wrap(label, text string, width int) []string {
	const leastWidth = 20
	if text = core.StripControls(text); width-len(label) >= leastWidth {
		text = ansi.Wrap(text, width-len(label), "")
	}
	return strings.Split(label+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(label))), "\n")
}

func span(seconds int64) string { return format.Span(time.Duration(seconds) * time.Second) }

// clock returns a time of day, with the date unless that is today.
func (p Past) clock(seconds int64) string {
	at := time.Unix(seconds, 0).In(p.Now.Location())
	if at.Format(time.DateOnly) == p.Now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan 15:04")
}
