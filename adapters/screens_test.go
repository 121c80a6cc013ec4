package adapters_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// edited returns a recording in which one field of each event of a kind has been rewritten.
func edited(events recording, kind, field string, edit func(string) string) recording {
	events = slices.Clone(events)
	for i, e := range events {
		if e.kind == kind {
			text, _ := json.Marshal(map[string]string{field: edit(e.Get(field).Str)})
			events[i].Result = gjson.ParseBytes(text)
		}
	}
	return events
}

func TestQwenIsReadWhateverItsTitleHolds(t *testing.T) {
	for name, edit := range map[string]func(string) string{
		"a session's name": strings.NewReplacer("Qwen - project", "parser").Replace,
		"no state":         func(string) string { return "Qwen - project" },
	} {
		t.Run(name, func(t *testing.T) {
			p := play(t, shipped.Find("qwen"), edited(load(t, "qwen/approve"), "title", "value", edit), false)
			checkStates(t, p)
			checkSounds(t, p, false, false)
		})
	}
}

func TestQwensTitlesAreNotClaudes(t *testing.T) {
	claude := shipped.Find("claude")
	for _, e := range load(t, "qwen/approve") {
		if title := e.Get("value").Str; e.kind == "title" && (claude.StartTitle.Match(title) || claude.TitleStates.Read(title) != core.None) {
			t.Errorf("%q is taken for Claude Code's", title)
		}
	}
	if state := shipped.Find("qwen").TitleStates.Read("✳ Claude Code"); state != core.None {
		t.Errorf("Claude Code's title is read as Qwen Code's %s", state)
	}
}

func TestAQuotedScreenIsNoState(t *testing.T) {
	for _, name := range []string{"copilot", "qwen"} {
		blocked, others := recordedScreens(t, name+"/approve")
		quote := "    " + strings.ReplaceAll(blocked[0]+others[1], "\n", "\n    ") + "\n"
		events := edited(load(t, name+"/plain"), "screen", "text", strings.NewReplacer("plain-end\n", "plain-end\n"+quote).Replace)
		checkStates(t, play(t, shipped.Find(name), edited(events, "title", "value", func(string) string { return "" }), false))
	}
}

func TestCopilotWorksWhileADraftShortensItsStatusRow(t *testing.T) {
	events := slices.DeleteFunc(load(t, "copilot/plain"), func(e event) bool { return e.kind == "append" })
	checkStates(t, play(t, shipped.Find("copilot"), edited(events, "screen", "text", strings.NewReplacer("Working · ", "").Replace), false))
}

func TestClaudesHookIsSilentWhenCopilotRunsIt(t *testing.T) {
	for above, want := range map[string]bool{"bash copilot": false, "sh copilot bash claude": false, "sh claude bash copilot": true} {
		var ancestors []core.Process
		for program := range strings.FieldsSeq(above) {
			ancestors = append(ancestors, core.Process{Args: []string{program}})
		}
		_, ok := shipped.Find("claude").Hook(core.Call{
			Payload: `{"hook_event_name":"UserPromptSubmit"}`, Ancestors: func() []core.Process { return ancestors },
			Getenv: func(name string) string { return map[string]string{"COPILOT_CLI": "1"}[name] },
		})
		if ok != want {
			t.Errorf("below %s it reports: %v", above, ok)
		}
	}
}

func TestQwensBoxIsReadWhileItsCursorRestsBelow(t *testing.T) {
	_, screens := recordedScreens(t, "qwen/plain")
	for shown, want := range map[string]string{"  Type your message or @path/to/file": "", "half a thought": "half a thought"} {
		screen := strings.TrimRight(strings.Replace(screens[0], "  Type your message or @path/to/file", shown, 1), " \n")
		if got, err := shipped.Find("qwen").Typing.Box(core.Capture{Text: screen, CursorY: strings.Count(screen, "\n") + 1}); got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}
