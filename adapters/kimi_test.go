package adapters_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

func TestKimisScreens(t *testing.T) {
	const (
		refused  = "refused"
		approval = " | Approve once <1> | Approve for this session <2> | Reject <3> | Reject with feedback <>"
		kinds    = "allow always deny text"
	)
	words := func(n int) string { return strings.TrimSpace(strings.Repeat("word ", n)) }
	agent := shipped.Find("kimi")
	for name, want := range map[string]struct {
		state              core.State
		box, dialog, kinds string
		whole              bool
	}{
		"empty":    {state: core.Idle},
		"resumed":  {state: core.Idle},
		"draft":    {state: core.Idle, box: "one\n  two " + words(20) + "\n" + words(20)},
		"shell":    {state: core.Idle, box: refused},
		"subagent": {state: core.Working},
		"trust":    {core.Blocked, refused, "Trust this folder? | Trust this folder <Enter> | Don't trust <Down Enter>", "always deny", true},
		"write":    {core.Blocked, refused, "Write: /home/user/project/new.txt" + approval, kinds, false},
		"edit":     {core.Blocked, refused, "Edit: +1 -1 /home/user/project/new.txt" + approval, kinds, false},
		"command":  {core.Blocked, refused, "Bash: touch a · echo word", kinds, true},
		"feedback": {core.Blocked, refused, "Edit: +1 -1 /home/user/project/new.txt | Approve once <Up Up Up 1>", kinds, false},
		"boxes":    {core.Blocked, refused, "Which fruits? | Apple  crisp <1> | Pear  soft <2> | Other <>", "check check check", true},
		"other":    {core.Blocked, refused, "Which one?", "choice choice text", true},
	} {
		capture := savedScreen(t, "kimi/"+name)
		if got := settled(t, agent, core.None, capture.Text).State; got != want.state {
			t.Errorf("%s is %s, want %s", name, got, want.state)
		}
		box, err := agent.Typing.Box(capture)
		if err != nil {
			box = refused
		}
		dialog, found := agent.Dialog(capture.Text)
		var kinds []string
		for _, option := range dialog.Options {
			kinds = append(kinds, string(option.Kind))
		}
		if box != want.box || found != (want.dialog != "") || !strings.HasPrefix(outline(dialog), want.dialog) ||
			strings.Join(kinds, " ") != want.kinds || dialog.Whole != want.whole {
			t.Errorf("%s has the box %q and the dialog %q, %v, whole %v; want %+v", name, box, outline(dialog), kinds, dialog.Whole, want)
		}
		// Neither a quote nor what a killed run has left counts.
		for _, above := range []string{"  " + strings.ReplaceAll(capture.Text, "\n", "\n  "), capture.Text} {
			if got := settled(t, agent, core.Working, above+"\n"+savedScreen(t, "kimi/resumed").Text).State; got != core.Idle {
				t.Errorf("with %s above its box, it is %s", name, got)
			}
		}
	}
}

func TestKimisHintAtACommandsArgumentsIsNotTyped(t *testing.T) {
	for _, c := range []struct {
		row, want string
		cursor    int
	}{{"/compact  <instruction>", "/compact", 13}, {"/compact  <instruction>", "/compact", 14}, {"/compact now", "/compact now", 17}} {
		screen := " ╭──\n │ > " + c.row + "   │\n ╰──\n footer"
		if got, err := shipped.Find("kimi").Typing.Box(core.Capture{Text: screen, CursorX: c.cursor, CursorY: 1}); got != c.want || err != nil {
			t.Errorf("%+v: got %q and %v", c, got, err)
		}
	}
}

func TestKimisDialogPicksItsWholeRequest(t *testing.T) {
	agent := shipped.Find("kimi")
	var content strings.Builder
	for i := range 30 {
		fmt.Fprintf(&content, "line number %d\n", i)
	}
	const file = `{"tool_name":%q,"tool_input":{"path":"new.txt",%s},"display":{"path":"/home/user/project/new.txt"}}`
	requests := []string{
		agent.Request(fmt.Sprintf(file, "Write", fmt.Sprintf(`"content":%q`, content.String()))),
		agent.Request(fmt.Sprintf(file, "Edit", `"old_string":"line number 3\n","new_string":"changed three\n","replace_all":true`)),
		agent.Request(`{"tool_name":"Bash","tool_input":{"command":"touch a\necho ` + strings.Repeat("word ", 40) + `\nrm -rf ./nothing","description":"Tidy up"}}`),
	}
	for name, want := range map[string]string{"write": "+line number 29", "edit": "every occurrence", "command": "\nrm -rf ./nothing"} {
		dialog, _ := agent.Dialog(savedScreen(t, "kimi/"+name).Text)
		if got, _ := dialog.Pick(requests); !strings.Contains(got, want) {
			t.Errorf("%s picks %q, which lacks %q", name, got, want)
		}
	}
	if got := agent.Request(fmt.Sprintf(file, "Write", `"mode":"append","content":"x"`)); !strings.Contains(got, "mode: append") {
		t.Errorf("an addition to a file is shown as %q", got)
	}
}

func TestKimisSubagentEndsNoTurn(t *testing.T) {
	for _, name := range []string{"Stop", "StopFailure", "Interrupt"} {
		hook := event{16_000, "hook", gjson.Parse(fmt.Sprintf(`{"payload":{"hook_event_name":%q}}`, name))}
		p := play(t, shipped.Find("kimi"), append(load(t, "kimi/approve"), hook).sorted(), true)
		checkStates(t, p)
		checkSounds(t, p, false, false)
		checkEnd(t, p, ending{Outcome: core.Done})
	}
}

func writeKimiFile(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestKimisSessionIsFoundByItsTitleOnceTheBannerHasGone(t *testing.T) {
	home, long := t.TempDir(), strings.Repeat("long ", 10)
	sessions := fmt.Sprintf("%s/sessions/wd_work_%.6x", home, sha256.Sum256([]byte("/work")))
	for id, title := range map[string]string{"a": long, "b": "twin", "c": "twin", "d": "old twin", "e": "old twin"} {
		writeKimiFile(t, filepath.Join(sessions, id, "state.json"), fmt.Sprintf(`{"title":%q}`, title))
	}
	writeKimiFile(t, filepath.Join(sessions, "c/agents/main/wire.jsonl"), "")
	now := core.At(time.Now())
	for title, want := range map[string]string{long[:32]: "a", "long": "", "twin": "c", "old twin": core.NoConversation} {
		finder := shipped.Find("kimi").StandIns(core.Process{}, func(string) string { return home })[0]
		view := core.View{Now: now, Began: now, Title: title, Dir: "/work", Screen: func() core.Screen { return core.Screen{} }}
		if got := finder.About(view).Conversation.ID; got != want {
			t.Errorf("%q is the session %q, want %q", title, got, want)
		}
	}
}

func TestKimiIsRestoredWithNoRightsUnasked(t *testing.T) {
	agent, folder := shipped.Find("kimi"), t.TempDir()
	args := agent.Restore.Sort(strings.Fields("-y --auto --yes --auto-approve -r x --agent a -m k2 --add-dir b --plan"))
	if strings.Join(args.Safe, " ") != "-m k2 --add-dir b --plan" || len(args.Lifted) != 4 || args.Unknown != nil {
		t.Errorf("its flags are sorted as %+v", args)
	}
	for _, c := range []struct{ modes, usual, want string }{
		{"manual", "", ""}, {"manual yolo", "", "--yolo"}, {"auto manual", "", ""}, {"yolo", "yolo", ""}, {"auto", "yolo", "--auto"},
	} {
		log := ""
		for mode := range strings.FieldsSeq(c.modes) {
			log += fmt.Sprintf(`{"type":"permission.set_mode","mode":%q}`+"\n{}\n", mode)
		}
		writeKimiFile(t, folder+"/wire.jsonl", log)
		writeKimiFile(t, folder+"/config.toml", fmt.Sprintf("default_permission_mode = %q", c.usual))
		if got := agent.Remembered(folder+"/wire.jsonl", folder); !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
