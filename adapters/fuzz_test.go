package adapters_test

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
)

// seed gives the fuzzer one field of every event of a kind in each agent's recording of an approval.
func seed(f *testing.F, kind, field string) {
	for name := range recordings(f) {
		if filepath.Base(name) != "approve" {
			continue
		}
		for _, e := range load(f, name) {
			if e.kind == kind {
				f.Add(e.Get(field).String())
			}
		}
	}
}

func nowhere(string) string { return "/nonexistent" }

func FuzzPayload(f *testing.F) {
	seed(f, "hook", "payload")
	f.Fuzz(func(t *testing.T, payload string) {
		if !gjson.Valid(payload) {
			t.Skip()
		}
		for _, agent := range append(shipped.Hookable(), adapters.Generic()) {
			var report core.Report
			if agent.Stream != nil {
				report, _ = agent.Stream(core.Process{})(payload)
			} else {
				report, _ = agent.Hook(core.Call{
					Payload: payload, Getenv: nowhere,
					Ancestors: func() []core.Process { return []core.Process{{Args: []string{agent.Name, "app-server"}}} },
					Peers:     func() []core.Pane { return []core.Pane{{ID: "%1", Title: gjson.Get(payload, "prompt").Str}} },
				})
			}
			change, _ := state.Apply(core.Pane{}, report, state.Moment{})
			if after := change.After; after.Message != core.SanitizeLine(after.Message) || core.ParseState(after.State().String()) != after.State() {
				t.Fatalf("%s would write %+v", agent.Name, after)
			}
		}
	})
}

func FuzzTitleAndScreen(f *testing.F) {
	seed(f, "title", "value")
	seed(f, "screen", "text")
	f.Fuzz(func(t *testing.T, text string) {
		for _, agent := range shipped {
			for before := core.None; before <= core.Blocked && agent.Hookless; before++ {
				arbiter := state.NewArbiter(agent, core.Process{}, nowhere)
				pane := core.Pane{Title: text, Record: core.Record{Phase: core.PhaseOf(before)}}
				screen := func() core.Screen { return core.Screen{Title: text, Text: text, Unwrapped: text} }
				arbiter.Look(pane, 1, screen)
				if evidence := arbiter.Look(pane, 1_000_001, screen); evidence.Settling || core.ParseState(evidence.State.String()) != evidence.State {
					t.Fatalf("a second later %s says %+v", agent.Name, evidence)
				}
			}
		}
	})
}
