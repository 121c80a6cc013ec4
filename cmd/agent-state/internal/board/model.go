// Package board is the live list of agents, with a preview of the selected one.
package board

import (
	"context"
	"errors"
	"io"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/plumbing/lang"
)

const (
	previewEvery = 500 * time.Millisecond
	// detailsEvery is how often the agents' files, config.toml and the marks' styles are read.
	detailsEvery = 3 * time.Second
)

type mode int

const (
	browsing mode = iota
	filtering
	naming
	prompting
	replying
	picking    // the option that is to get words
	explaining // writing those words
	sending    // an answer to a dialog
	helping
	resuming
	passing // keys to a pane
)

type model struct {
	news          <-chan news
	roster        roster.Roster
	details       map[string]roster.Detail
	preview       preview
	width, height int

	// selected is a pane's id, so that it stays with its agent as the list is sorted anew.
	selected string
	// answered stays listed, whatever the filter, until another agent is selected: it may await words now.
	answered   string
	filter     string
	showHidden bool
	// scroll is how many lines of the selected pane lie below the preview.
	scroll int
	mode   mode
	// subject is the agent that a name or a text is being written for.
	subject core.Pane
	// line edits the filter or a name, and text a prompt or the words for an option.
	line   textinput.Model
	text   textarea.Model
	prompt input.Prompt
	review review
	option int
	pass   *pass
	words  words
	// drafts are the texts that no agent has taken yet.
	drafts map[draftKey]*draft
	// typing counts the actions that type into a pane. The board outlives them all.
	typing *sync.WaitGroup
	// warned is the last key, if that would have dropped a waiting prompt.
	warned string
	// notice tells how the last action went, until the next key.
	notice string
	err    error

	// endedAt is the index of the ended agent that the cursor is on.
	ended   ended
	endedAt int

	keyboard *keyboard
}

// Run shows the board until the person leaves it.
func Run(out io.Writer, agents roster.Roster) error {
	// A popup that is closed from outside hangs up, which must not cut a send short.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	defer stop()
	start := newModel(agents.WithOutside().Joined(), follow(ctx, agents.Server))
	// Left to itself, Bubble Tea would run tmux to ask about colours, and draw its first frame 16 ms late.
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithColorProfile(colorprofile.Env(agents.App.Environ())), tea.WithFPS(120)}
	if term.IsTerminal(agents.App.In.Fd()) { // else Bubble Tea opens the terminal by itself
		options = append(options, tea.WithInput(start.keyboard))
	}
	end, err := tea.NewProgram(start, options...).Run()
	if err == nil {
		err = end.(model).err
	}
	return errors.Join(err, start.settle(out))
}

func newModel(agents roster.Roster, news <-chan news) model {
	empty := model{news: news, drafts: map[draftKey]*draft{}, typing: &sync.WaitGroup{}, keyboard: &keyboard{File: agents.App.In}}
	return empty.withRoster(agents)
}

func (m model) app() app.App { return m.roster.App }

func (m model) Init() tea.Cmd {
	return tea.Batch(m.capture(), m.readDetails(), m.readEnded(), m.awaitRoster, after(previewEvery, previewDue{}))
}

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	updated, cmd := m.update(msg)
	next := updated.(model)
	if next.reviewing() {
		next.fitReview()
	}
	if m.mode != browsing && next.mode == browsing {
		next.expectWords()
	}
	return next, cmd
}

func (m model) update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.fitField()
		if m.reviewing() {
			m.review.rows = requestRows(m.prompt.Request, m.width)
		}
	case tea.KeyPressMsg:
		return m.sift(msg)
	case *heldKey:
		if msg == m.words.held {
			return m.release(msg)
		}
	case tea.PasteMsg:
		return m.paste(msg.Content)
	case tea.MouseMsg:
		return m.point(msg)
	case previewDue:
		return m, tea.Sequence(m.capture(), after(previewEvery, previewDue{}))
	case roster.Roster:
		selected := m.selected
		msg.App, msg.Marks = m.app(), m.roster.Marks // these may have changed while it was awaited
		m = m.withRoster(msg)
		m.checkOutdated()
		if m.selected == selected { // its preview has a timer of its own
			return m, m.awaitRoster
		}
		return m, tea.Batch(m.capture(), m.awaitRoster)
	case ended:
		return m.withEnded(msg)
	case detailsDue:
		return m, tea.Batch(m.reload, m.readMarks())
	case reloaded:
		if msg.Config.Lang != m.app().Config.Lang {
			lang.Use(app.App(msg).Language())
		}
		m.roster.App = app.App(msg)
		return m, m.readDetails()
	case marks:
		m.roster.Marks = msg
	case details:
		m.details = msg
		return m, after(detailsEvery, detailsDue{})
	case preview:
		if msg.pane == m.selected && msg.history == (m.scroll > 0) {
			m.preview = msg
			m = m.scrolled(0)
		}
	case input.Prompt:
		asked := m.mode == browsing && msg.Pane.ID == m.selected
		askedAgain := m.mode == replying && m.review.outdated && msg.Pane.ID == m.prompt.Pane.ID
		if (asked || askedAgain) && !m.words.ignored {
			return m.withPrompt(msg)
		}
	case nextQuestion:
		next, cmd := m.withPrompt(input.Prompt(msg))
		next.review.followed = true
		return next, cmd
	case noticed:
		m.review.fresh = m.review.fresh && !m.review.freshSince.Equal(time.Time(msg))
	case watchDue:
		return m, m.watch(msg.pass)
	case watched:
		return m, afterWatch(msg)
	case passed:
		return m, m.afterPass(msg)
	case sent:
		return m.afterSend(draftKey(msg))
	case answered:
		m.mode = browsing
		return m.update(msg.Msg)
	case notice:
		m.notice = string(msg)
	case lost:
		m.err = msg.error
		return m, tea.Quit
	}
	return m, nil
}

// withRoster keeps the selection on its agent, or if that has gone, in its place.
func (m model) withRoster(agents roster.Roster) model {
	_, place := m.shown()
	m.roster = agents
	if _, at := m.shown(); at < 0 {
		m = m.selecting(place)
	}
	return m
}

func (m model) selecting(index int) model {
	panes, _ := m.shown()
	id := ""
	if len(panes) > 0 {
		id = panes[max(0, min(index, len(panes)-1))].ID
	}
	if id != m.selected {
		m.selected, m.answered, m.scroll = id, "", 0
	}
	return m
}

// shown returns the agents that are listed, and the index of the selected one or -1.
func (m model) shown() ([]core.Pane, int) {
	wanted := strings.Fields(strings.ToLower(m.filter))
	panes := slices.DeleteFunc(slices.Clone(m.roster.Agents), func(pane core.Pane) bool {
		if pane.ID == m.answered {
			return false
		}
		return pane.Hidden && !m.showHidden || slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(m.searchable(pane), word) })
	})
	return panes, slices.IndexFunc(panes, func(pane core.Pane) bool { return pane.ID == m.selected })
}

func (m model) searchable(pane core.Pane) string {
	detail := m.details[pane.ID]
	return strings.ToLower(strings.Join([]string{
		pane.ID, pane.Name(), pane.Agent, string(pane.Mark()), lang.Text(string(pane.Mark())), roster.State(pane),
		roster.Place(pane), pane.Window, m.app().Path(pane.Dir),
		detail.Branch, detail.Model, roster.Task(pane), roster.Message(pane, m.app().Now()),
	}, " "))
}
