package adapters_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters"
	"tmux-agent-state/adapters/codex"
	"tmux-agent-state/core"
)

const (
	// graceMS is how long the dot may lag, and earlyMS how late the truth, read off a screen, may itself be.
	graceMS = 700
	earlyMS = 600
)

// silentEnds are the turns that end with no key pressed and yet rightly, or unavoidably, with no sound.
var silentEnds = map[string]string{
	"opencode/abort-dialog/hooks": "another client aborted the turn",
	"codex/ask-async/no-hooks":    "from the title alone, a question that ends with its turn looks like a refusal",
}

// extraSounds are the recordings with one sound more than their truth shows.
var extraSounds = map[string]string{
	"pi/parallel/hooks":        "a second dialog follows the first at once",
	"pi/interrupt-retry/hooks": "pi reports an interrupt between two tries as it does a failure",
}

func TestRecordings(t *testing.T) {
	for _, agent := range adapters.Native() {
		for _, recorded := range recordings(t, agent.Name) {
			for mode, hooks := range map[string]bool{"hooks": true, "no-hooks": false} {
				if !hooks && agent.Watch == nil {
					continue
				}
				name := recorded + "/" + mode
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					p := play(t, agent, load(t, recorded), hooks)
					checkStates(t, p)
					checkSounds(t, p, name)
				})
			}
		}
	}
}

func checkStates(t *testing.T, p *player) {
	for _, truth := range p.events.truth() {
		for ms := (truth.from + graceMS) / stepMS * stepMS; ms < truth.to-earlyMS; ms += stepMS {
			// Both idle and no state at all are no dot.
			if got := p.shown[ms].State; got != truth.state && (got != core.None || truth.state != core.Idle) {
				t.Errorf("at %d ms the pane is %q, and truly %q", ms, got, truth.state)
				break
			}
		}
	}
}

// checkSounds wants one sound for each dialog and for each turn that ends by itself, and no other.
func checkSounds(t *testing.T, p *player, name string) {
	truth, heard := p.events.truth(), slices.Clone(p.sounds)
	for i, span := range truth[1:] {
		finished := span.state == core.Idle && truth[i].state.Active() && !p.events.pressedKeys(span.from-graceMS, span.from)
		if span.state != core.Blocked && (!finished || silentEnds[name] != "") {
			continue
		}
		at := slices.IndexFunc(heard, func(ms int64) bool { return span.from-earlyMS < ms && ms < span.from+2*graceMS })
		if at < 0 {
			t.Errorf("no sound for becoming %s at %d ms", span.state, span.from)
			continue
		}
		heard = slices.Delete(heard, at, at+1)
	}
	if extraSounds[name] != "" && len(heard) > 0 {
		heard = heard[1:]
	}
	if len(heard) > 0 {
		t.Errorf("sounds for nothing at %v ms", heard)
	}
}

func TestTheMessageSaysWhatIsAsked(t *testing.T) {
	wants := map[string]string{
		"claude/approve":         "Bash: touch made.txt && sleep 2",
		"claude/approve-2.1.286": "Bash: touch made.txt && sleep 5",
		"claude/ask-question":    "Which colour?",
		"claude/plan":            "Approve the plan?",
		"claude/mcp-elicitation": "demo: Shall I go on?",
		"claude/subagent":        "Bash: touch made.txt && sleep 2",
		"codex/approve":          "Bash: touch made.txt && sleep 2",
		"codex/two-panes":        "Bash: touch made.txt && sleep 2",
		"codex/no-daemon":        "Bash: sleep 5; touch one",
		"codex/ask-question":     "Which colour?",
		"codex/ask-async":        "Which colour do you want?",
		"codex/plan-dialog":      "Implement this plan?",
		"gemini/approve":         "Shell: touch made.txt && sleep 2",
		"gemini/ask-question":    "Which colour?",
		"opencode/approve":       "bash: touch made.txt && sleep 2",
		"opencode/ask-question":  "Which colour?",
		"pi/approve":             "Allow this command? touch made.txt && sleep 2",
	}
	for name, want := range wants {
		agents := adapters.Native()
		agent := agents[slices.IndexFunc(agents, func(a core.Agent) bool { return strings.HasPrefix(name, a.Name+"/") })]
		p := play(t, agent, load(t, name), true)
		truth := p.events.truth()
		dialog := truth[slices.IndexFunc(truth, func(s span) bool { return s.state == core.Blocked })]
		if got := p.shown[(dialog.from+graceMS)/stepMS*stepMS].Message; got != want {
			t.Errorf("%s: the message is %q, want %q", name, got, want)
		}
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
		t.Run(name, func(t *testing.T) { checkStates(t, play(t, codex.Agent(), events, false)) })
	}
}

func TestCodexsSubcommandsWithNoScreenAreHeadless(t *testing.T) {
	for command, want := range map[string]bool{"exec x": true, "e x": true, "-m o3 review": true, "resume": false, "fix review": false} {
		report, _ := codex.Agent().Hook(core.Call{
			Payload:   `{"hook_event_name":"UserPromptSubmit"}`,
			Ancestors: func() []core.Process { return []core.Process{{Args: strings.Fields("codex " + command)}} },
		})
		if report.Headless != want {
			t.Errorf("codex %s: headless is %v", command, report.Headless)
		}
	}
}
