package recap

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// maxEvents is how many of an agent's latest events a digest tells.
const maxEvents = 5

// wording returns a kind of event in words.
func wording(kind string) string {
	switch kind {
	case string(core.Done):
		return lang.Text("finished")
	case dialog:
		return lang.Text("dialog")
	case ended:
		return lang.Text("turn ended")
	case left:
		return lang.Text("quit or was suspended in mid-turn")
	case unfinished:
		return lang.Text("was working, and nothing later is known")
	}
	return lang.Text(kind)
}

// DigestJSON returns the agents of Digest with all their events, to be encoded.
func (p Past) DigestJSON() any {
	return struct {
		header
		// Agents are the conversations, in the order of the text.
		Agents []*story `json:"agents"`
	}{p.header(), p.stories()}
}

// Digest returns what waits, what failed, and what each agent was asked and last answered. It wraps to a width other than 0.
func (p Past) Digest(width int) []string {
	stories := p.stories()
	if len(stories) == 0 {
		return []string{lang.Textf("Nothing happened in the last %s.", p.Period)}
	}
	var failed, waits, each []string
	turns, dialogs, waiting := 0, 0, 0
	for _, s := range stories {
		turns, dialogs = turns+s.Turns, dialogs+s.Dialogs
		if s.Failure != nil {
			who := s.who()
			if s.WentOn {
				who += lang.Text(" (went on later)")
			}
			failed = append(failed, p.tellEvent(*s.Failure, who+": ", width)...)
		}
		told := -1
		if s.Waiting {
			waiting++
			if !s.last().Outcome.IsFailure() {
				waits = append(waits, p.tellEvent(s.Events[len(s.Events)-1], s.who()+": ", width)...)
				told = len(s.Events) - 1
			}
		}
		each = append(append(each, ""), p.tell(s, told, width)...)
	}
	summary := lang.Textf("In the last %s: %s, %s ended, %s. Waiting for you now: %d.",
		p.Period, lang.Count(len(stories), "%d agent", "%d agents"),
		lang.Count(turns, "%d turn", "%d turns"), lang.Count(dialogs, "%d dialog", "%d dialogs"), waiting)
	return slices.Concat(
		wrap("", summary, width),
		section(lang.Text("WAITING"), waits), section(lang.Text("FAILED"), failed), section(lang.Text("AGENTS"), each[1:]),
	)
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
	return lang.Textf("%s in %s", cmp.Or(s.Name, s.Agent), s.Pane)
}

// tell gives only the last of the answers, and not even that if its event is the one that has been told above.
func (p Past) tell(s *story, told, width int) []string {
	now, last := lang.Text(string(s.State)), s.last()
	switch {
	case s.State == core.StatusGone:
	case s.Pane == "":
		now = lang.Textf("last known as %s", now)
	default:
		now = lang.Textf("%s for %s in %s", now, format.Span(p.Now.Sub(time.UnixMilli(last.At))), s.Pane)
		if s.State == core.StatusWorking && last.ResetsAt != 0 {
			now += lang.Text(", ") + core.Ending{ResetsAt: last.ResetsAt}.Limit(lang.Textf, p.Now)
		}
	}
	who := slices.DeleteFunc([]string{s.Name, s.Agent, format.Path(s.Dir, p.Home)}, func(part string) bool { return part == "" })
	lines := wrap("", strings.Join(who, " · ")+": "+now, width)
	if s.Task != "" {
		lines = append(lines, wrap("  "+lang.Text("task: "), s.Task, width)...)
	}
	lines = append(lines, "  "+lang.Textf("worked %s, %s ended, %s",
		span(s.Worked), lang.Count(s.Turns, "%d turn", "%d turns"), lang.Count(s.Dialogs, "%d dialog", "%d dialogs")))
	answered := -1
	for i, e := range s.Events {
		if e.Answer != "" {
			answered = i
		}
	}
	var events []string
	earlier := 0
	for i, e := range s.Events {
		if i != answered && i < len(s.Events)-maxEvents {
			earlier++
			continue
		}
		if e.Answer != "" && (i != answered || i == told) {
			e = e.withoutAnswer()
		}
		events = append(events, p.tellEvent(e, "", width)...)
	}
	if earlier > 0 {
		lines = append(lines, "  … "+lang.Count(earlier, "%d earlier event", "%d earlier events"))
	}
	return append(lines, events...)
}

// withoutAnswer also drops the message of a turn that ended well: that is its closing question.
func (e event) withoutAnswer() event {
	e.Answer = ""
	if core.Outcome(e.Kind).IsFinish() {
		e.Message = ""
	}
	return e
}

func (p Past) tellEvent(e event, who string, width int) []string {
	text, detail := wording(e.Kind), cmp.Or(e.Message, e.Answer)
	switch limit := (core.Ending{ResetsAt: e.ResetsAt}).Limit(lang.Textf, p.Now); {
	case e.Kind == string(core.Limited):
		text = cmp.Or(limit, text)
	case limit != "":
		text += lang.Text(", ") + limit
	case e.Kind == string(core.Done), e.Kind == ended:
		detail = cmp.Or(e.Answer, e.Message)
	}
	if e.Waited != nil {
		text += lang.Textf(", waited %s", span(*e.Waited))
	}
	if detail != "" {
		text += ": " + detail
	}
	return wrap("  "+p.clock(e.At)+"  ", who+text, width)
}

// wrap returns text that is safe to print, in lines that hang from a label.
func wrap(label, text string, width int) []string {
	const leastWidth = 20
	indent := ansi.StringWidth(label)
	text = core.StripControls(text)
	if width-indent >= leastWidth {
		text = ansi.Wrap(text, width-indent, "")
	}
	return strings.Split(label+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", indent)), "\n")
}

func span(seconds int64) string { return format.Span(time.Duration(seconds) * time.Second) }

// clock returns a time of day, with the date unless that is today.
func (p Past) clock(seconds int64) string {
	at := time.Unix(seconds, 0).In(p.Now.Location())
	if at.Format(time.DateOnly) == p.Now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format(lang.Text("2 Jan 15:04"))
}
