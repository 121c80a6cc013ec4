package adapters_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
)

// savedScreen reads a screen by its name, such as "crush/menu". Its last line is the cursor: "#x,y,shown".
func savedScreen(t *testing.T, name string) (capture core.Capture) {
	text, err := os.ReadFile("../testdata/" + strings.Replace(name, "/", "/screens/", 1) + ".txt")
	screen, cursor, _ := strings.Cut(string(text), "\n#")
	if _, bad := fmt.Sscanf(cursor, "%d,%d,%t", &capture.CursorX, &capture.CursorY, &capture.CursorShown); bad != nil {
		t.Fatal(name, err, bad)
	}
	capture.Text = screen
	return capture
}

// settled returns what is believed of a screen that stays, in a pane that had a state.
func settled(t *testing.T, agent core.Agent, before core.State, screen string) (evidence state.Evidence) {
	home := t.TempDir()
	arbiter := state.NewArbiter(agent, core.Process{}, func(string) string { return home })
	pane := core.Pane{Record: core.Record{Phase: core.PhaseOf(before)}}
	for now := core.UnixMicro(1); now < 3e6; now += 1e6 {
		evidence = arbiter.Look(pane, now, func() core.Screen { return core.Screen{Text: screen, Unwrapped: screen} })
	}
	return evidence
}

func TestSavedScreens(t *testing.T) {
	const refused, approve, allow = "refused", " | Approve <y> | Deny <n>", " | Allow <a> | Allow for Session <s> | Deny <d>"
	for name, want := range map[string]struct {
		state       core.State
		box, dialog string
	}{
		"cline/start":        {core.Idle, "", ""},
		"cline/startdraft":   {core.Idle, "hello\n⠙ two", ""},
		"cline/draft":        {core.Idle, "draft", ""},
		"cline/plan":         {core.Idle, "", ""},
		"cline/narrowwork":   {core.Working, "draft", ""},
		"cline/queued":       {core.Working, "", ""},
		"cline/ask":          {core.Blocked, refused, "Which colour? | Red <Up Enter> | Blue <Enter> | Type a response... <>"},
		"cline/edit":         {core.Blocked, refused, "editor: /home/user/project/a.txt" + approve},
		"cline/narrowdialog": {core.Blocked, refused, "run_commands: sleep 5; touch one" + approve},
		"crush/yolo":         {core.Idle, "", ""},
		"crush/done":         {core.Idle, "", ""},
		"crush/denied":       {core.Idle, "", ""},
		"crush/int":          {core.Idle, "one\ntwo", ""},
		"crush/draft":        {core.Working, "one\ntwo", ""},
		"crush/narrow":       {core.Working, "one\ntwo", ""},
		"crush/chat":         {core.Working, refused, ""},
		"crush/menu":         {core.Working, refused, ""},
		"crush/help":         {core.Working, "Working!", ""},
		"crush/edit":         {core.Blocked, refused, "write: ~/project/a.txt" + allow},
		"crush/middialog":    {core.Blocked, refused, "bash: sleep 5; touch one" + allow},
		"crush/narrowdialog": {core.Blocked, refused, "bash: A slow job" + allow},
	} {
		agent, capture := adapterOf(name), savedScreen(t, name)
		for _, before := range []core.State{core.Idle, core.Working, core.Blocked} {
			if got := settled(t, agent, before, capture.Text).State; got != want.state {
				t.Errorf("%s after %s is %s, want %s", name, before, got, want.state)
			}
		}
		box, err := agent.Typing.Box(capture)
		if err != nil {
			box = refused
		}
		if dialog, _ := agent.Dialog(capture.Text); box != want.box || outline(dialog) != want.dialog {
			t.Errorf("%s has the box %q and the dialog %q, want %+v", name, box, outline(dialog), want)
		}
	}
}

func TestAnAnswerThatQuotesADialogOrAHintIsIdle(t *testing.T) {
	for quoted, idle := range map[string]string{"cline/edit": "cline/draft", "cline/ask": "cline/draft", "cline/queued": "cline/draft", "crush/middialog": "crush/done"} {
		quote := "   " + strings.ReplaceAll(savedScreen(t, quoted).Text, "\n", "\n   ")
		if got := settled(t, adapterOf(idle), core.Working, quote+"\n"+savedScreen(t, idle).Text).State; got != core.Idle {
			t.Errorf("a quote of %s is %s", quoted, got)
		}
	}
}

func TestCrushsTaskAndAnswerAreReadBesideItsSidebar(t *testing.T) {
	got := play(t, shipped.Find("crush"), load(t, "crush/approve"), false).pane
	if got.Conversation.Task() != "GUARDED please" || got.Answer != "guarded-begin"+strings.Repeat(" la", 12)+" guarded-end" {
		t.Errorf("%q was answered with %q", got.Conversation.Task(), got.Answer)
	}
}

func TestCrushsFirstQuestionIsNoTurn(t *testing.T) {
	got := settled(t, shipped.Find("crush"), core.None, savedScreen(t, "crush/init").Text)
	if got.State != core.Blocked || got.Cause != core.ByStart || got.Message != "Would you like to initialize this project?" {
		t.Errorf("got %+v", got)
	}
}

func TestAUsersOwnDialog(t *testing.T) {
	const table = "[[agent]]\nname = 'mine'\nprocess = 'mine'\n[[agent.dialogs]]\n"
	registry, problems := configured(table + `screen = '^Run (.*)\? \[y/n\]\z'` + "\noptions = [{ label = 'Yes', key = 'y' }]")
	const screen = "Run ls? [y/n] y\n\nRun \x1b[1mmake\x1b[0m? [y/n] \n"
	if dialog, _ := registry[0].Dialog(screen); len(problems) > 0 || outline(dialog) != "make | Yes <y>" || settled(t, registry[0], core.Idle, screen).State != core.Blocked {
		t.Errorf("got %q and the problems %v", outline(dialog), problems)
	}
	for _, row := range []string{"screen = 'x'", "mark = '>'", "screen = '('\nmark = '>'", "screen = 'x'\noptions = [{ label = 'Yes', key = 'yes' }]"} {
		if _, problems := configured(table + row); len(problems) != 1 {
			t.Errorf("%s gives %v", row, problems)
		}
	}
}
