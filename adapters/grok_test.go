package adapters_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
)

func TestGroksScreens(t *testing.T) {
	const refused, command = "refused", "always<1> always<2> allow<3> deny<4> choice<5>"
	for name, want := range map[string]struct {
		state        core.State
		box, options string
		whole        bool
	}{
		"start":          {state: core.Idle},
		"suggestion":     {state: core.Idle},
		"narrow-idle":    {state: core.Idle},
		"draft-at-start": {state: core.Idle, box: "run the tests"},
		"two-lines":      {state: core.Idle, box: "one\ntwo"},
		"folded":         {state: core.Idle, box: "[Pasted: 20 KB]"},
		"shell":          {state: core.Idle, box: refused},
		"scrollback":     {state: core.Idle, box: refused},
		"dashboard":      {state: core.Idle, box: refused},
		"connecting":     {state: core.None, box: refused},
		"minimal-idle":   {state: core.Idle, box: refused},
		"minimal-work":   {state: core.Working, box: refused},
		"queued":         {state: core.Working},
		"plan":           {state: core.Blocked, box: refused},
		"narrow-ask":     {state: core.Blocked, box: refused},
		"long-command":   {core.Blocked, refused, command, false},
		"low-pane":       {core.Blocked, refused, command, false},
		"edit":           {core.Blocked, refused, "always<1> always<2> allow<3> deny<4>", false},
		"subagent":       {core.Blocked, refused, "always<1> allow<2> deny<3>", false},
		"parked":         {core.Blocked, refused, "always<> always<> allow<> deny<> choice<>", false},
		"minimal-dialog": {core.Blocked, refused, "always<> always<> allow<> deny<> choice<>", false},
		"feedback":       {core.Blocked, refused, "always<> always<> allow<> choice<> choice<>", false},
		"multi":          {core.Blocked, refused, "choice<1> choice<2> text<>", true},
		"trust":          {core.Blocked, refused, "always<y> deny<n>", true},
		"sign-in":        {core.Blocked, refused, "choice<>", true},
	} {
		agent, capture := shipped.Find("grok"), savedScreen(t, "grok/"+name)
		plain := core.NewPattern(`\x1b\[[0-9;:]*m`)().ReplaceAllString(capture.Text, "")
		seen := settled(t, agent, core.None, plain)
		if starts := name == "trust" || name == "sign-in"; seen.State != want.state || seen.Starting != starts {
			t.Errorf("%s is %+v, want %s", name, seen.Signal, want.state)
		}
		box, err := agent.Typing.Box(capture)
		if err != nil {
			box = refused
		}
		dialog, _ := agent.Dialog(capture.Text)
		var options []string
		for _, option := range dialog.Options {
			options = append(options, fmt.Sprintf("%s<%s>", option.Kind, strings.Join(option.Keys, " ")))
		}
		if box != want.box || strings.Join(options, " ") != want.options || dialog.Whole != want.whole {
			t.Errorf("%s has the box %q, the options %s and whole = %v, want %+v", name, box, options, dialog.Whole, want)
		}
	}
}

func TestGroksRequestIsTheOnlyOpenCall(t *testing.T) {
	agent, path := shipped.Find("grok"), filepath.Join(t.TempDir(), "updates.jsonl")
	child := filepath.Join(path, "../../child/updates.jsonl")
	subagent := func(event, id string) string {
		const line = `{"params":{"update":{"sessionUpdate":"subagent_%s","subagent_id":%q,"child_session_id":%[2]q}}}`
		return fmt.Sprintf(line+"\n", event, id)
	}
	call := func(command string) string {
		const line = `{"params":{"update":{"sessionUpdate":"tool_call","title":"run","rawInput":{"command":%q,"description":"Make a file"}}}}`
		return fmt.Sprintf(line+"\n", command)
	}
	const asked = "sh -c 'touch file0\ntouch file1\ntouch file2\ntouch file3\nrm hidden'"
	dialog, _ := agent.Dialog(savedScreen(t, "grok/long-command").Text)
	if err := errors.Join(os.Mkdir(filepath.Dir(child), 0o700), os.WriteFile(child, []byte(call(asked)), 0o600)); err != nil {
		t.Fatal(err)
	}
	for log, want := range map[string]bool{
		call(asked+" quoted") + subagent("spawned", "child"):                       true,
		subagent("spawned", "child") + call(asked+" too"):                          false,
		subagent("spawned", "elsewhere") + call(asked):                             false,
		subagent("spawned", "child") + subagent("finished", "child") + call(asked): true,
		call("ls") + call(asked):                                                   true,
		call(asked) + call("ls"):                                                   false,
		call(asked) + call("ls")[:30]:                                              false,
		call(asked) + `{"params":{"update":{"sessionUpdate":"turn_completed"}}}`:   false,
	} {
		if err := os.WriteFile(path, []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
		request, found := dialog.Pick([]string{agent.Request(fmt.Sprintf(`{"transcript_path":%q}`, path))})
		if found != want || found && !strings.HasSuffix(request, asked) {
			t.Errorf("%s gives %q", log, request)
		}
	}
}

func TestGroksLogTellsOfATurnThatTheScreenHides(t *testing.T) {
	home := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(home, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("active_sessions.json", `[{"session_id":"dead","pid":7},{"session_id":"own","pid":7,"opened_at":"2026-01-02T00:00:00Z"},{"session_id":"other","pid":8}]`)
	for day, want := range map[int]core.State{1: core.None, 3: core.Working} { // a run that was killed has left the first
		write("sessions/project/own/events.jsonl", fmt.Sprintf(`{"ts":"2026-01-0%dT00:00:00Z","type":"turn_started"}`+"\n", day))
		write("sessions/project/own/updates.jsonl", "")
		process := core.Process{ProcessID: core.ProcessID{PID: 7}}
		arbiter := state.NewArbiter(shipped.Find("grok"), process, func(string) string { return home })
		var pane core.Pane
		pane.Owner = process.ProcessID
		look := func() state.Evidence { return arbiter.Look(pane, 1e7, func() core.Screen { return core.Screen{} }) }
		if got := look(); got.State != want || got.Conversation.ID != "own" {
			t.Errorf("day %d: got %s in %q, want %s", day, got.State, got.Conversation.ID, want)
		}
		pane.Conversation.ID = "switched"
		if got := look(); got.State != core.None || got.Conversation.ID != "switched" {
			t.Errorf("day %d: after a hook has named another session, got %s in %q", day, got.State, got.Conversation.ID)
		}
	}
}

func TestClaudeCodesHookIsSilentUnderGrok(t *testing.T) {
	for parent, want := range map[string]bool{"grok": false, "claude": true} {
		_, reports := shipped.Find("claude").Hook(core.Call{
			Payload:   `{"hook_event_name":"UserPromptSubmit"}`,
			Getenv:    func(name string) string { return map[string]string{"GROK_HOOK_EVENT": "user_prompt_submit"}[name] },
			Ancestors: func() []core.Process { return []core.Process{{Args: []string{"sh"}}, {Args: []string{parent}}} },
		})
		if reports != want {
			t.Errorf("under %s, it reports: %v", parent, reports)
		}
	}
}

func TestGroksLaunchIsRepeatedWithoutItsRights(t *testing.T) {
	for launch, want := range map[string]string{
		"--always-approve -m x --deny Bash fix":        "--permission-mode default -m x --deny Bash",
		"--permission-mode=auto --allow Bash -c":       "--permission-mode default",
		"--permission-mode plan -w feat --sandbox ro":  "--permission-mode plan --sandbox ro",
		"--yolo --restore-code --cwd a --no-subagents": "--permission-mode default --no-subagents",
	} {
		if got := shipped.Find("grok").Restore.Sort(strings.Fields(launch)); strings.Join(got.Safe, " ") != want || got.Unknown != nil {
			t.Errorf("%s: got %+v, want %s", launch, got, want)
		}
	}
}
