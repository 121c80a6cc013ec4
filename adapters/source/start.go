package source

import (
	"cmp"
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

var (
	// choiceOrKey is the mark on an option, or a hint that names Enter or Escape.
	choiceOrKey = core.NewPattern(`\A[›❯] \S|\A● \d+\. |(?i:\b(enter|esc|escape)\b.* to \w)`)
	// pressKey is such a hint as a screen's last line, where no frame is around it.
	pressKey = core.NewPattern(`(?i)\A *(press (enter|esc)\b|enter to (confirm|continue|select|submit)\b)`)
	// goesBack is the row of hints of a menu, which returns to the input box that it was opened from.
	goesBack = core.NewPattern(`(?i)· esc( to)? (go )?(back|close)\b.*\s*\z`)
)

// Start returns the source that tells of a question at the start, whatever its words. That is anything which
// waits for a key before the agent has settled at its input box, and which the person has not opened by a command.
func (d *Described) Start() core.Source { return &start{Described: d, over: d.Agent.Dialog == nil} }

type start struct {
	core.Silent
	*Described
	cache cached[core.Signal]
	// asked is the time of the first look, or of the last that found a question.
	asked        core.UnixMicro
	ready        core.Debounce
	hadBox, over bool
}

func (s *start) State(view core.View) core.Signal {
	s.over = s.over || view.Began != 0
	if s.over || s.Agent.TitleStates.Read(view.Title).Active() {
		return core.Signal{}
	}
	signal := s.cache.get(view, s.read)
	if signal.State == core.Blocked && s.hadBox && goesBack.Match(s.cache.screen.Text) {
		s.over = true
		return core.Signal{}
	}
	if signal.State == core.Blocked {
		s.asked, s.ready = view.Now, core.Debounce{}
		return signal
	}
	parts := s.turn.input.Split(s.cache.screen.Text)
	hasBox := len(parts) > 1
	typesCommand := hasBox && strings.HasPrefix(strings.TrimSpace(parts[len(parts)-1]), "/")
	settled := !s.ready.Pending(hasBox, timing.QuestionFollows, view.Now) && hasBox
	s.asked, s.hadBox = cmp.Or(s.asked, view.Now), s.hadBox || hasBox
	s.over = typesCommand || settled || !s.asked.Within(timing.StartLasts, view.Now)
	return core.Signal{}
}

func (s *start) read(screen core.Screen) core.Signal {
	dialog, open := s.Agent.Dialog(screen.Text)
	if !open {
		dialog.Subject, open = waitsForKey(menu.Lines(screen.Text))
	}
	if !open {
		return core.Signal{}
	}
	return StartQuestion(dialog.Subject)
}

// StartQuestion is the signal of a question before the first prompt.
func StartQuestion(subject string) core.Signal {
	return core.Signal{Claim: core.Claim{State: core.Blocked, Message: subject}, Cause: core.ByStart, Starting: true}
}

// waitsForKey knows a question that has no list which can be read, such as a field for an API key. A frame's first line is its subject.
func waitsForKey(lines []string) (subject string, waits bool) {
	last := len(lines) - 1
	if foot := strings.TrimSpace(lines[last]); !strings.HasPrefix(foot, "╰") && !strings.HasPrefix(foot, "└") {
		return "", pressKey.Match(foot)
	}
	top := menu.Last(lines[:last], func(line string) bool { return !strings.HasPrefix(strings.TrimSpace(line), "│") })
	var text []string
	for _, line := range lines[top+1 : last] {
		if line = strings.Trim(line, " │█"); line != "" {
			text = append(text, line)
		}
	}
	if !slices.ContainsFunc(text, choiceOrKey.Match) {
		return "", false
	}
	return text[0], true
}
