package board

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/plumbing/lang"
)

// noticedIn is how long a dialog must have been shown before a key can be meant for it.
const noticedIn = 500 * time.Millisecond

// review is how far the person has got with the dialog that is shown.
type review struct {
	// rows are the request, and top is the first of them on the screen.
	rows []row
	top  int
	// endSeen means that the last row has been on the screen.
	endSeen bool
	// fresh holds until the dialog has been shown for a moment without a digit, and freshSince is that moment's start.
	fresh      bool
	freshSince time.Time
	// followed means that the dialog came by itself, after the answer to another.
	followed bool
	// outdated means that the pane no longer has this dialog.
	outdated bool
}

type (
	// noticed ends the moment that began at its time.
	noticed time.Time
	// nextQuestion follows the one that was answered.
	nextQuestion input.Prompt
)

func (m model) reviewing() bool {
	return m.mode == replying || m.mode == picking || m.mode == explaining || m.mode == sending
}

func (m model) readPrompt(pane core.Pane) tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) {
		prompt, err := m.target(pane).Dialog(ctx)
		if err != nil && prompt.Phase.HasDialog() {
			return notice(lang.Textf("%v. From the list, i passes your keys to its pane.", err)), nil
		}
		return prompt, err
	})
}

// withPrompt shows a dialog. One that asks the same as the outdated one keeps the place in its text.
func (m model) withPrompt(prompt input.Prompt) (model, tea.Cmd) {
	top := 0
	if m.mode == replying && prompt.Request == m.prompt.Request {
		top = m.review.top
	}
	m.mode, m.prompt = replying, prompt
	m.review = review{rows: requestRows(prompt.Request, m.width), top: top}
	return m.freshened()
}

func (m model) freshened() (model, tea.Cmd) {
	m.review.fresh, m.review.freshSince = true, m.app().Now()
	return m, after(noticedIn, noticed(m.review.freshSince))
}

// checkOutdated looks for the dialog in the latest list. Ids only grow, and a list may be older than the dialog.
func (m *model) checkOutdated() {
	at := slices.IndexFunc(m.roster.Agents, func(pane core.Pane) bool { return pane.ID == m.prompt.Pane.ID })
	if at < 0 || !m.roster.Agents[at].Phase.HasDialog() || m.roster.Agents[at].Dialog > m.prompt.Pane.Dialog {
		m.review.outdated = true
	}
}

// fitReview keeps the place within the text, and notes if the end is on the screen.
func (m *model) fitReview() {
	page := m.page()
	last := max(0, page.length-page.height)
	m.review.top = max(0, min(m.review.top, last))
	m.review.endSeen = m.review.endSeen || page.height > 0 && m.review.top == last
}

// choose takes only a digit for an answer: no option is the default, so a stray Enter approves nothing.
func (m model) choose(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	name := key.String()
	number, _ := strconv.Atoi(name)
	page := m.page()
	screen, half := max(1, page.height-1), max(1, page.height/2) // one row stays, since a notice may have just covered it
	steps := map[string]int{
		"down": 1, "j": 1, "up": -1, "k": -1, "ctrl+d": half, "ctrl+u": -half,
		"space": screen, "pgdown": screen, "ctrl+f": screen, "b": -screen, "pgup": -screen, "ctrl+b": -screen,
		"end": page.length, "G": page.length, "home": -page.length, "g": -page.length,
	}
	switch {
	case steps[name] != 0:
		m.review.top += steps[name]
	case name == "esc" || name == "q":
		m.mode = browsing
	case name == "enter" && m.mode == replying:
		m.mode = browsing
		return m, m.jump(m.prompt.Pane)
	case name == "r" && m.review.outdated:
		m.mode = replying
		return m, m.readPrompt(m.prompt.Pane)
	case name == "t":
		m.mode = picking
	case name == "s" && len(m.ticked()) > 0:
		return m.submit(m.ticked()...)
	case name == "s" && m.hasBoxes():
		m.notice = lang.Text("Tick a box first, with its number.")
	case number >= 1 && number <= len(m.prompt.Options):
		return m.chooseOption(number)
	case strings.ContainsFunc(key.Text, unicode.IsLetter) && name != "r", m.mode == picking && key.Text != "":
		m.words.ignored = true // a digit among them would answer
	}
	return m, nil
}

func (m model) chooseOption(number int) (tea.Model, tea.Cmd) {
	option := m.prompt.Options[number-1]
	switch {
	case m.mode == picking || option.Field:
		m.notice = m.refusal(number)
		if m.notice != "" {
			m.mode, m.words.ignored = replying, true
			return m, nil
		}
		m.option = number
		return m.withText(explaining, m.prompt.Pane), nil
	case option.Kind == core.Check && m.review.fresh:
		return m.tooSoon()
	case option.Kind == core.Check:
		m.prompt.Options = slices.Clone(m.prompt.Options)
		m.prompt.Options[number-1].Checked = !option.Checked
		return m, nil
	}
	return m.submit(number)
}

func (m model) submit(numbers ...int) (tea.Model, tea.Cmd) {
	denies := m.prompt.Options[numbers[0]-1].Kind == core.Deny
	m.notice = m.refusal(numbers[0])
	switch {
	case m.notice != "":
		return m, nil
	case m.review.fresh && (!denies || m.review.followed):
		return m.tooSoon()
	}
	return m.answering(m.answer(numbers))
}

// tooSoon begins the moment anew, so that a key that is held down never gets through.
func (m model) tooSoon() (tea.Model, tea.Cmd) {
	m.notice = lang.Text("This dialog has only just appeared. Read it, and press the key again.")
	return m.freshened()
}

// refusal says why an option cannot be chosen, or is empty.
func (m model) refusal(number int) string {
	switch {
	case m.review.outdated:
		return changedText()
	case m.prompt.Options[number-1].Kind == core.Deny:
		return ""
	case !m.prompt.Whole:
		return lang.Text("Nothing was sent: only the pane may have the whole request.")
	case !m.review.endSeen:
		return lang.Text("Nothing was sent: read to the end first (space, or G).")
	}
	return ""
}

func changedText() string {
	return lang.Text("no answer was sent: the dialog has changed, or has been answered")
}

func (m model) hasBoxes() bool {
	return slices.ContainsFunc(m.prompt.Options, func(option core.Option) bool { return option.Kind == core.Check })
}

func (m model) ticked() (numbers []int) {
	for i, option := range m.prompt.Options {
		if option.Kind == core.Check && option.Checked {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// answering holds the keys back while work answers the dialog, and keeps its agent selected.
func (m model) answering(work tea.Cmd) (tea.Model, tea.Cmd) {
	m.mode, m.selected, m.answered = sending, m.prompt.Pane.ID, m.prompt.Pane.ID
	return m, m.toTheEnd(func() tea.Msg { return answered{work()} })
}

// answer opens a question that follows, but no request: a key that is pressed again, however late, must not approve it.
func (m model) answer(numbers []int) tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) {
		next, err := m.target(m.prompt.Pane).Choose(ctx, m.prompt, numbers...)
		switch {
		case errors.Is(err, input.ErrChanged):
			return notice(changedText()), nil
		case next != nil && next.Question && m.prompt.Question:
			return nextQuestion(*next), err
		case next != nil:
			return notice(lang.Textf("Answered. Now it asks (r to reply): %s", next.Subject)), err
		}
		var labels []string
		for _, number := range numbers {
			labels = append(labels, m.prompt.Options[number-1].Label)
		}
		return notice(lang.Textf("Answered %s: %s", m.prompt.Name(), strings.Join(labels, lang.Text(", ")))), err
	})
}

// target returns a pane to type into, whose answers are the board's.
func (m model) target(pane core.Pane) input.Target {
	target := m.roster.Target(pane)
	target.From = "board"
	return target
}
