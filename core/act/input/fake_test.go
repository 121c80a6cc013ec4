package input

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
)

// fakeAgent is a Screen. It draws its box as "> text", and a dialog as its question and then its options.
type fakeAgent struct {
	core.Pane
	process core.ProcessStatus
	box     string
	// question and options are those of the open dialog. marked counts from 0.
	question string
	options  []string
	marked   int
	// before runs ahead of each look, and onKey in place of the usual effect of a key if it returns true.
	before func()
	onKey  func(key string) bool

	payloads []string

	keys, prompts, answers []string
}

// withAgent runs a story on a fake clock, with an idle agent.
func withAgent(t *testing.T, story func(t *testing.T, agent *fakeAgent, hands typist)) {
	synctest.Test(t, func(t *testing.T) {
		agent := &fakeAgent{}
		agent.Agent, agent.Phase, agent.Reporter, agent.Owner = "fake", core.PhaseIdle, core.FromAgent, core.ProcessID{PID: 7}
		kind := core.Agent{Name: "fake", Dialog: readFakeDialog, Request: func(payload string) string { return payload }, Typing: core.Typing{
			Box: readFakeBox, Folded: core.NewPattern(`\[pasted]`), UnknownCommand: core.NewPattern("no such command"),
		}}
		story(t, agent, typist{Screen: agent, Records: agent, agents: core.Registry{kind}})
	})
}

func readFakeBox(screen core.Capture) (string, error) {
	_, text, found := strings.Cut(screen.Text, "> ")
	if !found {
		return "", errors.New("no box")
	}
	return text, nil
}

func readFakeDialog(screen string) (dialog core.Dialog, found bool) {
	lines := strings.Split(screen, "\n")
	if len(lines) < 3 {
		return dialog, false
	}
	dialog.Text, dialog.Excerpt, dialog.Whole = lines[:1], lines[:1], !strings.HasSuffix(lines[0], "…")
	dialog.Marked, _ = strconv.Atoi(lines[1])
	for i, label := range lines[2:] {
		keys := strings.Fields(strings.Repeat("Down ", max(0, i+1-dialog.Marked)) + "Enter")
		dialog.Options = append(dialog.Options, core.Option{Label: label, Keys: keys, Kind: []core.OptionKind{core.Allow, core.Deny}[i]})
	}
	return dialog, true
}

func (a *fakeAgent) enter(phase core.Phase) {
	a.Phase, a.Changed = phase, core.At(time.Now())
	if !phase.HasDialog() {
		a.Dialog = 0
	}
}

func (a *fakeAgent) ask(question string) {
	a.question, a.options, a.marked = question, []string{"Yes", "No"}, 0
	a.enter(core.PhaseDialog)
	a.Record = state.RenewDialog(a.Record, a.Changed)
}

func (a *fakeAgent) Capture(context.Context) (Sight, error) {
	if a.before != nil {
		a.before()
	}
	text := "> " + a.box
	if a.question != "" {
		text = strings.Join(append([]string{a.question, strconv.Itoa(a.marked + 1)}, a.options...), "\n")
	}
	return Sight{Pane: a.Pane, Process: a.process, Screen: core.Capture{Text: text}}, nil
}

func (a *fakeAgent) Paste(_ context.Context, seen Sight, text string) error {
	if seen.State() != a.State() {
		return errors.New("the agent's state has changed")
	}
	a.box += text
	return nil
}

func (a *fakeAgent) Press(_ context.Context, seen Sight, key string) error {
	if seen.State() != a.State() {
		return errors.New("the agent's state has changed")
	}
	a.keys = append(a.keys, key)
	switch {
	case a.onKey != nil && a.onKey(key):
	case key == "Down":
		a.marked++
	case key == "Enter" && a.question != "":
		a.answers = append(a.answers, a.question+" "+a.options[a.marked])
		a.question = ""
		a.enter(core.PhaseWorking)
	case key == "Enter":
		a.prompts, a.box = append(a.prompts, strings.TrimSpace(a.box)), ""
		a.Turn++
		a.enter(core.PhaseWorking)
	}
	return nil
}

func (a *fakeAgent) Payloads(Sight) []string { return a.payloads }

func (a *fakeAgent) Amend(_ context.Context, seen Sight, change func(core.Record, core.UnixMicro) core.Record) error {
	if a.Dialog == seen.Dialog && a.Phase.HasDialog() {
		a.Record = change(a.Record, core.At(time.Now()))
	}
	return nil
}
