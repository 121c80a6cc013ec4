// Package board is the live list of agents, with a preview of the selected one.
package board

import (
	"context"
	"errors"
	"io"
	"os/signal"
	"slices"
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
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/observe/git"
	"tmux-agent-state/core/plumbing/lang"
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
	passing  // keys to a pane
	closing  // an agent, once the person says so
	offering // a row's menu
)

type model struct {
	news          <-chan news
	roster        roster.Roster
	details       map[string]roster.Detail
	memory        map[string]int64
	plans         []core.PlanWindow
	preview       preview
	width, height int
	// stay keeps the board open after a jump.
	stay        bool
	arrangement arrangement
	// repository is git.Repository with a memory.
	repository func(dir string) string
	// stirred is when the list last changed or a key was pressed.
	stirred time.Time
	lookout *lookout

	// selected is an entry's id, so that it stays with its agent as the list is sorted anew.
	selected string
	// answered stays listed, whatever the filter, until another agent is selected: it may await words now.
	answered   string
	filter     string
	found      found
	stopSearch context.CancelFunc
	showHidden bool
	// awaits holds from when an agent is started until the next key. If it lasts, the agent's pane is expected, and gets selected.
	awaits   bool
	expected string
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
	menu   menu
	form   form
	// starts counts the agents that the board was asked to start.
	starts int
	// now means that the prompt being written is not to wait for the turn's end.
	now bool
	// number holds the digits that have been typed at the list, and helpTop is the first line of the keys on the screen.
	number  string
	helpTop int
	words   words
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
	ended   []saved.Agent
	endedAt int

	keyboard *keyboard
}

// Run shows the board until the person leaves it.
func Run(out io.Writer, agents roster.Roster) error { return run(out, agents, false) }

// Stay is Run for a board that a jump does not close.
func Stay(out io.Writer, agents roster.Roster) error { return run(out, agents, true) }

func run(out io.Writer, agents roster.Roster, stay bool) error {
	// A popup that is closed from outside hangs up, which must not cut a send short.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	defer stop()
	start := newModel(agents.WithOutside().Joined(), follow(ctx, agents.Server))
	start.stay, start.arrangement = stay, readArrangement(agents.Server)
	start = start.atFirst()
	// Left to itself, Bubble Tea would run tmux to ask about colours, and draw its first frame 16 ms late.
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithColorProfile(colorprofile.Env(agents.App.Environ())), tea.WithFPS(120)}
	if term.IsTerminal(agents.App.In.Fd()) { // else Bubble Tea opens the terminal by itself
		options = append(options, tea.WithInput(start.keyboard))
	}
	program := tea.NewProgram(start, options...)
	start.lookout.latest.Store(&start)
	go start.lookout.run(ctx, program.Send)
	end, err := program.Run()
	if err == nil {
		err = end.(model).err
	}
	return errors.Join(err, start.settle(out))
}

func newModel(agents roster.Roster, news <-chan news) model {
	empty := model{news: news, drafts: map[draftKey]*draft{}, typing: &sync.WaitGroup{}, keyboard: &keyboard{File: agents.App.In}}
	empty.stopSearch = func() {}
	empty.lookout, empty.repository = &lookout{}, git.Cached(git.Repository)
	return empty.withRoster(agents)
}

func (m model) app() app.App { return m.roster.App }

func (m model) Init() tea.Cmd { return tea.Batch(m.capture(), m.readEnded(), m.awaitRoster) }

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	updated, cmd := m.update(msg)
	next := updated.(model)
	if next.reviewing() {
		next.fitReview()
	}
	if m.mode != browsing && next.mode == browsing {
		next.expectWords()
	}
	next.lookout.latest.Store(&next)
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
		m.stirred, m.awaits, m.expected = time.Now(), false, ""
		return m.sift(msg)
	case *heldKey:
		if msg == m.words.held {
			return m.release(msg)
		}
	case tea.PasteMsg:
		return m.paste(msg.Content)
	case tea.MouseMsg:
		m.awaits, m.expected = false, ""
		return m.point(msg)
	case roster.Roster:
		selected := m.selected
		msg.App, msg.Marks = m.app(), m.roster.Marks // these may have changed while it was awaited
		m = m.withRoster(msg)
		m.stirred = time.Now()
		m.checkOutdated()
		if m.selected == selected { // the lookout follows its preview
			return m, m.awaitRoster
		}
		return m, tea.Batch(m.capture(), m.awaitRoster)
	case ended:
		m = m.withEnded(msg)
	case found:
		if msg.query == m.filter {
			m = m.relisted(func(m *model) { m.found = msg })
			return m, m.capture()
		}
	case started:
		return m.afterStart(msg)
	case closed:
		return m.afterClose(msg)
	case opened:
		return m.afterOpen(msg)
	case facts:
		return m.withFacts(msg)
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

func (m model) withFacts(found facts) (tea.Model, tea.Cmd) {
	if found.app.Config.Lang != m.app().Config.Lang {
		lang.Use(found.app.Language())
	}
	selected := m.selected
	m = m.relisted(func(m *model) {
		*m = m.withEnded(found.ended)
		m.roster.App, m.roster.Marks, m.details = found.app, found.marks, found.details
		m.plans, m.memory = found.plans, found.memory
		m.arrangement = readArrangement(m.roster.Server)
	})
	if m.selected == selected {
		return m, nil
	}
	return m, m.capture()
}

func (m model) withRoster(agents roster.Roster) model {
	m = m.relisted(func(m *model) { m.roster = agents })
	if m.mode == browsing && slices.ContainsFunc(agents.Agents, func(pane core.Pane) bool { return pane.ID == m.expected }) {
		m = m.revealing(m.expected)
		m.expected = ""
	}
	return m
}

// relisted makes a change to the list. It keeps the selection on its entry, or if that has gone, in its place.
func (m model) relisted(change func(*model)) model {
	_, place := m.entries()
	change(&m)
	switch _, at := m.entries(); {
	case at >= 0:
		return m
	case place < 0:
		return m.atFirst()
	}
	return m.selecting(place)
}

func (m model) selecting(index int) model {
	all, _ := m.entries()
	id := ""
	if len(all) > 0 {
		id = all[max(0, min(index, len(all)-1))].id()
	}
	if id != m.selected {
		m.selected, m.answered, m.scroll = id, "", 0
	}
	return m
}

// atFirst selects the most urgent agent in the list, wherever pins and groups have put it.
func (m model) atFirst() model {
	all, _ := m.entries()
	for _, pane := range m.shown() {
		if at := slices.IndexFunc(all, func(e entry) bool { return e.id() == pane.ID }); at >= 0 {
			return m.selecting(at)
		}
	}
	return m.selecting(0)
}

// revealing selects an agent, and lists it even if it is filtered out, hidden or in a folded group.
func (m model) revealing(id string) model {
	m.selected, m.answered, m.scroll = id, id, 0
	return m
}
