package adapters_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

const (
	// graceMS is how long the dot may lag, and soundMS the sound. The rest of the promised second is for a busy machine.
	graceMS = 800
	soundMS = 1400
	// earlyMS is how late the truth, read off a screen, may itself be. It misses a state that lasts only unseenMS.
	earlyMS  = 600
	unseenMS = 5
	// keysMS is how long before an end a key is taken to have caused it.
	keysMS = 700
)

func TestRecordings(t *testing.T) {
	for name, want := range recordings(t) {
		for mode, hooks := range map[string]bool{"hooks": true, "no-hooks": false} {
			agent := adapterOf(name)
			if !hooks && !agent.Hookless {
				continue
			}
			t.Run(name+"/"+mode, func(t *testing.T) {
				t.Parallel()
				p := play(t, agent, load(t, name), hooks)
				checkStates(t, p)
				checkSounds(t, p, want.SilentEnd[mode] != "", want.ExtraSound[mode] != "")
				if want.End != nil {
					checkEnd(t, p, *want.End)
				}
				if hooks && want.Message != "" {
					checkFirstDialog(t, p, want.Message)
				}
			})
		}
	}
}

func checkStates(t *testing.T, p played) {
	for _, truth := range p.events.truth() {
		from, to := truth.from+graceMS, truth.to-earlyMS
		for _, shown := range append([]shownFrom{{from, p.at(from)}}, p.shown...) {
			got := shown.State()
			// Both idle and no state at all are no dot.
			wrong := got != truth.state && (got != core.None || truth.state != core.Idle)
			if wrong && from <= shown.ms && shown.ms < to && p.at(shown.ms+unseenMS).State() != truth.state {
				t.Errorf("at %d ms the pane is %q, and truly %q since %d ms", shown.ms, got, truth.state, truth.from)
				break
			}
		}
	}
}

// checkSounds wants one sound for each dialog, each turn that ends by itself and each crash, and no other.
func checkSounds(t *testing.T, p played, silentEnd, extraSound bool) {
	truth, heard := p.events.truth(), slices.Clone(p.sounds)
	for i, span := range truth[1:] {
		finished := span.state == core.Idle && truth[i].state.Active() && !p.events.pressedKeys(span.from-keysMS, span.from)
		crashed := span.state == core.None && truth[i].state.Active()
		if span.state != core.Blocked && !crashed && (!finished || silentEnd) {
			continue
		}
		at := slices.IndexFunc(heard, func(ms int64) bool { return span.from-earlyMS < ms && ms < span.from+soundMS })
		if at < 0 {
			t.Errorf("no sound for becoming %s at %d ms", span.state, span.from)
			continue
		}
		heard = slices.Delete(heard, at, at+1)
	}
	if extraSound && len(heard) > 0 {
		heard = heard[1:]
	}
	if len(heard) > 0 {
		t.Errorf("sounds for nothing at %v ms", heard)
	}
}

// checkFirstDialog wants the record to say what is asked, and in which conversation.
func checkFirstDialog(t *testing.T, p played, message string) {
	truth := p.events.truth()
	dialog := truth[slices.IndexFunc(truth, func(s span) bool { return s.state == core.Blocked })]
	shown := p.at(dialog.from + graceMS)
	if shown.Message != message || shown.Conversation.ID == "" {
		t.Errorf("the message is %q in the conversation %q, want %q", shown.Message, shown.Conversation.ID, message)
	}
}

// In an editor's terminal the title does not reach tmux, and the editor adds lines below the agent's.
func TestCodexIsReadFromAnEditorsTerminal(t *testing.T) {
	for _, name := range []string{"plain", "approve", "deny", "interrupt-stream", "api-error", "plan-dialog"} {
		var events recording
		for _, e := range load(t, "codex/"+name) {
			if e.kind == "screen" {
				text, _ := json.Marshal(map[string]string{"text": e.Get("text").Str + "\nterm://codex\n-- TERMINAL --"})
				e.Result = gjson.ParseBytes(text)
			}
			if e.kind != "title" {
				events = append(events, e)
			}
		}
		t.Run(name, func(t *testing.T) { checkStates(t, play(t, shipped.Find("codex"), events, false)) })
	}
}

func TestCodexsSubcommandsWithNoScreenAreHeadless(t *testing.T) {
	for command, want := range map[string]bool{"exec x": true, "e x": true, "-m o3 review": true, "resume": false, "fix review": false} {
		report, _ := shipped.Find("codex").Hook(core.Call{
			Payload:   `{"hook_event_name":"UserPromptSubmit"}`,
			Ancestors: func() []core.Process { return []core.Process{{Args: strings.Fields("codex " + command)}} },
		})
		if report.Headless != want {
			t.Errorf("codex %s: headless is %v", command, report.Headless)
		}
	}
}
