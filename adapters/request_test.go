package adapters_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

// savedDialog reads a real agent's screen by a name such as "claude/long", and its request if a payload was saved with it.
// The payload's files are those of a scratch folder that has notes.txt.
func savedDialog(t *testing.T, name, home string) (dialog core.Dialog, request string) {
	path := "../testdata/" + strings.Replace(name, "/", "/dialogs/", 1)
	screen, err := os.ReadFile(path + ".txt")
	dialog, found := adapterOf(name).Dialog(string(screen))
	if !found {
		t.Fatalf("%s has no dialog (%v)", name, err)
	}
	if payload, err := os.ReadFile(path + ".json"); err == nil {
		request = adapterOf(name).Request(strings.ReplaceAll(string(payload), `"file_path": "/home/user/project`, `"file_path": "`+home))
	}
	return dialog, request
}

func kinds(dialog core.Dialog) string {
	var all []string
	for _, option := range dialog.Options {
		all = append(all, string(option.Kind))
	}
	return strings.Join(all, " ")
}

func TestARequestIsKnownByItsScreenAndNoOtherIs(t *testing.T) {
	home, notes := t.TempDir(), "head\n"
	for n := range 40 {
		notes += fmt.Sprintf("old line %02d\n", n+1)
	}
	if err := os.WriteFile(filepath.Join(home, "notes.txt"), []byte(notes+"tail one two\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cases := map[string]struct {
		// whole is about the screen alone. has is a part of the request, or "" if the screen does not lead to that.
		whole      bool
		kinds, has string
	}{
		"claude/short":  {true, "allow always always deny", "$ touch a\ttab"},
		"claude/wide":   {true, "allow always always deny", "file-006 file-007"},
		"claude/long":   {false, "allow always always deny", "$ echo step-01\necho step-02"},
		"claude/edit":   {false, "allow always deny", " head\n-old line 01\n"},
		"claude/small":  {true, "allow always deny", "\n-tail one two\n+tail one long"},
		"claude/write":  {false, "allow always deny", "new.txt\n+new line 01\n"},
		"claude/fetch":  {true, "allow always deny", "/etc/hostname"},
		"claude/plan":   {false, "always allow text", "# The **plan**"},
		"claude/multi":  {true, "check check check check", ""},
		"claude/multi2": {true, "choice choice choice text", ""},
		"claude/multi3": {true, "choice choice", ""},
		"codex/short":   {true, "allow always deny", "$ touch a"},
		"codex/wide":    {true, "allow always deny", "file-006 file-007"},
		"codex/long":    {false, "allow always deny", "step-40\ntouch x"},
		"codex/edit":    {false, "allow always deny", "-hello\n+bye"},
	}
	for name, want := range cases {
		dialog, _ := savedDialog(t, name, home)
		var told []string
		for other := range cases {
			if _, request := savedDialog(t, other, home); filepath.Dir(other) == filepath.Dir(name) {
				told = append(told, request)
			}
		}
		request, found := dialog.Pick(told)
		if dialog.Whole != want.whole || kinds(dialog) != want.kinds || found != (want.has != "") || !strings.Contains(request, want.has) {
			t.Errorf("%s: whole is %v, the kinds are %q, and the excerpt %q leads to %q", name, dialog.Whole, kinds(dialog), dialog.Excerpt, request)
		}
	}
}

func TestTickingABoxMakesNoOtherDialog(t *testing.T) {
	before, _ := savedDialog(t, "claude/multi", "")
	after, _ := savedDialog(t, "claude/multi1", "")
	if !before.Same(after) || before.Options[0].Checked || !after.Options[0].Checked || after.Options[1].Checked || after.Submit == "" {
		t.Errorf("%+v becomes %+v", before, after)
	}
}

func TestTheButtonBelowTheBoxesIsADialogOfItsOwn(t *testing.T) {
	screen, _ := os.ReadFile("../testdata/claude/dialogs/multi1.txt")
	moved := strings.NewReplacer("❯ 1.", "  1.", "       Next", "  ❯    Submit", "space to toggle", "enter to confirm").Replace(string(screen))
	dialog, _ := adapterOf("claude/").Dialog(moved)
	if got := outline(dialog); got != "Which do you want? | Submit <Enter>" || !dialog.Whole || !strings.Contains(strings.Join(dialog.Text, " "), "✔ Plum") {
		t.Errorf("%s: %+v", got, dialog)
	}
}
