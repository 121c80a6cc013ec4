package adapters_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

// recordedScreens returns the screens of a recording that were taken while the agent was blocked, and the others.
func recordedScreens(t testing.TB, name string) (blocked, others []string) {
	truth := ""
	for _, e := range load(t, name) {
		switch {
		case e.kind == "truth":
			truth = e.Get("state").Str
		case e.kind == "screen" && (truth == "blocked" || truth == ""): // a screen before the first truth is a question at the start
			blocked = append(blocked, e.Get("text").Str)
		case e.kind == "screen" && truth != "gone":
			others = append(others, e.Get("text").Str)
		}
	}
	return blocked, others
}

func outline(dialog core.Dialog) string {
	parts := []string{dialog.Subject}
	for _, option := range dialog.Options {
		parts = append(parts, option.Label+" <"+strings.Join(option.Keys, " ")+">")
	}
	return strings.Join(parts, " | ")
}

func TestDialogsAreReadWordForWord(t *testing.T) {
	for name, want := range recordings(t) {
		if want.Dialog == "" {
			continue
		}
		blocked, _ := recordedScreens(t, name)
		if dialog, _ := adapterOf(name).Dialog(blocked[len(blocked)-1]); outline(dialog) != want.Dialog {
			t.Errorf("%s:\n got %s\nwant %s", name, outline(dialog), want.Dialog)
		}
	}
}

func TestADialogIsFoundExactlyWhenTheAgentIsBlocked(t *testing.T) {
	for name, want := range recordings(t) {
		read := adapterOf(name).Dialog
		if read == nil || want.OddDialog != "" {
			continue
		}
		blocked, others := recordedScreens(t, name)
		for i, screen := range slices.Concat(blocked, others) {
			if _, found := read(screen); found != (i < len(blocked)) {
				t.Errorf("%s: found a dialog: %v, in\n%s", name, found, screen)
			}
		}
	}
}

func TestQueuedDialogsDiffer(t *testing.T) {
	for _, recording := range []string{"claude/two-dialogs-queued", "opencode/parallel", "pi/parallel"} {
		blocked, _ := recordedScreens(t, recording)
		first, _ := adapterOf(recording).Dialog(blocked[0])
		last, _ := adapterOf(recording).Dialog(blocked[len(blocked)-1])
		if first.Same(last) || !first.Same(first) {
			t.Errorf("%s: %+v and %+v are not told apart", recording, first, last)
		}
	}
}

func TestKeysDependOnWhereThePersonLeftTheMark(t *testing.T) {
	const bright, dim = "\x1b[38;5;232m", "\x1b[38;5;8m"
	for _, test := range []struct {
		recording, want string
		edits           []string
	}{
		{"claude/parallel", "<Up Up 1> <Up Up 2> <Up Up 3>", []string{"❯ 1.", "  1.", "  3. No", "❯ 3. No"}},
		{"claude/parallel", "<> <> <>", []string{"1. Yes", "1. Yes, and tell Claude what to do next"}},
		{"claude/parallel", "", []string{"esc to cancel", "esc to cancel\n\n$ "}},
		{"claude/parallel", "<1> <2> <3>", []string{"esc to cancel", "esc to cancel\n──────────── a name ─"}},
		{"opencode/ask-question", "<> <> <>", []string{"own answer", "own answer\n  ┃     Gree"}},
		{"pi/approve", "<Up Enter> <Enter>", []string{"→ Yes", "  Yes", "  No", "→ No"}},
		{"opencode/approve", "<Enter> <Right Enter> <Right Right Enter>", []string{"Allow once", bright + "Allow once" + dim}},
		{"opencode/approve", "<Left Enter> <Enter> <Right Enter>", []string{"Allow once", dim + "Allow once", "Allow always", bright + "Allow always" + dim}},
		{"opencode/approve", "<> <> <>", []string{"Allow once", bright + "Allow once", "Reject", dim + "Reject"}},
	} {
		blocked, _ := recordedScreens(t, test.recording)
		dialog, _ := adapterOf(test.recording).Dialog(strings.NewReplacer(test.edits...).Replace(blocked[0]))
		var keys []string
		for _, option := range dialog.Options {
			keys = append(keys, "<"+strings.Join(option.Keys, " ")+">")
		}
		if got := strings.Join(keys, " "); got != test.want {
			t.Errorf("%s with %q: got %s, want %s", test.recording, test.edits, got, test.want)
		}
	}
}

// The two screens are opencode's own, with colours, after one press of Right.
func TestOpencodesDialogIsTheSameBesideASidebarAndInANarrowPane(t *testing.T) {
	for _, name := range []string{"wide", "narrow"} {
		screen, err := os.ReadFile("opencode/testdata/" + name + ".screen")
		if err != nil {
			t.Fatal(err)
		}
		dialog, _ := adapterOf("opencode/").Dialog(string(screen))
		if got := outline(dialog); got != "sleep 5; touch one | Allow once <Left Enter> | Allow always <Enter> | Reject <Right Enter>" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func FuzzDialog(f *testing.F) {
	agents := slices.DeleteFunc(slices.Clone(shipped), func(agent core.Agent) bool { return agent.Dialog == nil })
	for name, want := range recordings(f) {
		if want.Dialog != "" {
			blocked, _ := recordedScreens(f, name)
			f.Add(core.LastLines(blocked[0], 1))
			f.Add(blocked[0])
		}
	}
	f.Fuzz(func(t *testing.T, screen string) {
		for _, agent := range agents {
			dialog, found := agent.Dialog(screen)
			if found && (len(dialog.Options) == 0 || len(dialog.Text) == 0 || dialog.Subject != core.SanitizeLine(dialog.Subject)) {
				t.Errorf("%s read %+v", agent.Name, dialog)
			}
			for _, option := range dialog.Options {
				for _, key := range option.Keys {
					if !slices.Contains(strings.Fields("Up Down Left Right Enter Escape a d n s y 1 2 3 4 5 6 7 8 9"), key) {
						t.Errorf("%s would press %q", agent.Name, key)
					}
				}
			}
		}
	})
}

func TestADialogIsKnownWhicheverKeysItsHintsName(t *testing.T) {
	for _, test := range []struct {
		recording string
		edits     []string
	}{
		{"claude/approve", []string{"esc to cancel", "ctrl+q to cancel"}},
		{"claude/approve", []string{"tab to amend · esc to cancel", ""}},
		{"claude/approve", []string{"❯ 1.", "  1.", "tab to amend · esc to cancel", "Send or clear your message to answer\n\n────\n❯\u00a0text\n────\n  manual mode on"}},
		{"codex/approve", []string{"enter to confirm or esc", "f2 to confirm or f9"}},
		{"gemini/ask-question", []string{"Enter to", "F2 to", "Esc to", "F9 to"}},
		{"opencode/ask-question", []string{"esc dismiss", "f9 dismiss"}},
		{"opencode/approve", []string{"enter confirm", "f2 confirm"}},
		{"pi/approve", []string{"↑↓ navigate", "j/k navigate", "enter select", "f2 select"}},
	} {
		blocked, _ := recordedScreens(t, test.recording)
		stock, read := blocked[len(blocked)-1], adapterOf(test.recording).Dialog
		edited := strings.NewReplacer(test.edits...).Replace(stock)
		want, _ := read(stock)
		if got, found := read(edited); edited == stock || !found || !got.Same(want) {
			t.Errorf("%s with %q: got %+v", test.recording, test.edits, got)
		}
	}
}

func TestKilosDialogIsReadBesideItsSidebar(t *testing.T) {
	screen, err := os.ReadFile("opencode/testdata/kilo-wide.screen")
	if err != nil {
		t.Fatal(err)
	}
	dialog, _ := adapterOf("kilo/").Dialog(string(screen))
	if got := outline(dialog); got != "sleep 5; touch one | Allow once <Enter> | Allow always <Right Enter> | Reject <Right Right Enter>" {
		t.Error(got)
	}
}
