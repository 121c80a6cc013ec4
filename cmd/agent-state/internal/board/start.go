package board

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/launch"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/lang"
)

// newAgent stands for the pane of an agent that is yet to be started, as the key of its prompt.
const newAgent = "new"

// form is the choices for a new agent. The first kind and the first place are the chosen ones.
type form struct {
	kinds []string
	// places are panes, one for each folder in each session.
	places []core.Pane
}

// started tells how a start has ended. The draft under key has its error.
type started struct {
	key  draftKey
	pane core.Pane
}

// withForm opens the field for a new agent's prompt. Its kind, folder and session are at first those of the selected row.
func (m model) withForm(at entry) model {
	snapshot, err := m.readPanes()
	if err != nil {
		m.notice, m.words.ignored = err.Error(), true
		return m
	}
	own, _ := snapshot.Pane(m.app().Pane())
	others := slices.DeleteFunc(slices.Clone(snapshot.Panes), func(pane core.Pane) bool { return pane.ID == own.ID })
	alone := !slices.ContainsFunc(others, func(pane core.Pane) bool { return pane.Session == own.Session })
	if m.stay && alone && len(others) > 0 { // a jump into the board's own session would take the board out of sight
		own = others[0]
	}
	if at.ended != nil {
		at.Agent, at.Dir = at.ended.Agent, at.ended.Dir
	}
	if at.ID == "" || at.Outside() {
		at.ID, at.Session = own.ID, own.Session
	}
	m.form = form{kinds: launch.Installed(m.app())}
	if len(m.form.kinds) == 0 { // the person's shell may have a longer PATH
		m.form.kinds = launch.Kinds(m.app())
	}
	if slices.Contains(launch.Kinds(m.app()), at.Agent) {
		m.form.kinds = append([]string{at.Agent}, with(m.form.kinds, at.Agent, false)...)
	}
	for _, pane := range slices.Concat([]core.Pane{at.Pane, own}, others) {
		same := func(other core.Pane) bool { return other.Session == pane.Session && other.Dir == pane.Dir }
		if pane.Dir != "" && !slices.ContainsFunc(m.form.places, same) {
			m.form.places = append(m.form.places, pane)
		}
	}
	if len(m.form.places) == 0 {
		m.form.places = []core.Pane{{Dir: "."}}
	}
	return m.withText(prompting, core.Pane{ID: newAgent, Label: lang.Text("the new agent")})
}

// readPanes reads the panes afresh, since the list hears of those with no agent only now and then.
func (m model) readPanes() (store.Snapshot, error) {
	ctx, cancel := context.WithTimeout(context.Background(), actionLimit)
	defer cancel()
	return store.Read(ctx, m.roster.Server, "")
}

func (m model) starting() bool { return m.mode == prompting && m.subject.ID == newAgent }

func turned[T any](list []T) []T { return slices.Concat(list[1:], list[:1]) }

// fillForm handles a key while the prompt for a new agent is being typed.
func (m model) fillForm(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	switch key.String() {
	case "tab":
		m.form.places = turned(m.form.places)
	case "shift+tab":
		m.form.kinds = turned(m.form.kinds)
	case "enter":
		return m.start()
	default:
		return m.writeText(key)
	}
	return m, nil
}

// formHead says what would be started, and where.
func (m model) formHead() []string {
	place := m.form.places[0]
	return []string{
		m.rule(lang.Textf("New %s", m.form.kinds[0]), core.SanitizeLine(place.Session)),
		"  " + bold.Render(format.CutMiddle(m.app().Path(place.Dir), m.width-2)),
	}
}

// start keeps the prompt as a draft that is being sent, so that nothing loses it.
func (m model) start() (tea.Model, tea.Cmd) {
	place := m.form.places[0]
	request := launch.Request{Kind: m.form.kinds[0], Dir: place.Dir, Beside: place.ID}
	if written := m.drafts[m.editing()]; written != nil {
		request.Prompt = written.text
	}
	delete(m.drafts, m.editing())
	ctx, cancel := context.WithCancel(context.Background())
	m.starts++
	key := draftKey{pane: fmt.Sprint(newAgent, m.starts)}
	prompt := &draft{name: request.Kind, text: request.Prompt, cancel: cancel}
	m.drafts[key] = prompt
	m.mode, m.awaits = browsing, true
	m.notice = lang.Textf("Starting %s in %s…", request.Kind, m.app().Path(place.Dir))
	return m, m.toTheEnd(func() tea.Msg {
		var reached launch.Started
		reached, prompt.err = launch.Start(ctx, m.app(), request)
		return started{key, reached.Pane}
	})
}

// afterStart leaves a prompt that was not given as the draft of the new pane, or with none, of the next new agent.
func (m model) afterStart(msg started) (tea.Model, tea.Cmd) {
	was := m.drafts[msg.key]
	was.cancel()
	delete(m.drafts, msg.key)
	name, text := was.name, ""
	if at := slices.IndexFunc(m.roster.Agents, func(pane core.Pane) bool { return pane.ID == msg.pane.ID }); at >= 0 {
		name = m.roster.Agents[at].Name()
	}
	switch {
	case was.err == nil:
		text = lang.Textf("Started %s.", name)
	case errors.Is(was.err, input.ErrDialog) && was.text != "":
		text = lang.Textf("%s asks something first. r replies, and p then has your prompt.", name)
	case errors.Is(was.err, input.ErrDialog):
		text = lang.Textf("%s asks something first. r replies.", name)
	default:
		text = lang.Textf("Cannot start %s: %v", name, was.err)
	}
	if was.untaken() != "" {
		key := draftKey{pane: newAgent}
		if msg.pane.State() != core.None {
			key.pane = msg.pane.ID
		}
		if m.drafts[key] != nil || m.mode == prompting && m.editing() == key { // it goes to a paste buffer at the end
			key = msg.key
		}
		m.drafts[key] = &draft{name: name, text: was.text}
	}
	return m.afterOpen(opened{msg.pane.ID, text})
}
