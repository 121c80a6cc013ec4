package adapters_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core/plumbing/config"
)

func TestEveryAgentsScreenIsWholeOnlyWhereItShowsAll(t *testing.T) {
	const permission, command, edit = "allow always deny", "step-01\necho step-02", "-old line 40\n+new line 01"
	for name, want := range map[string]struct {
		// whole is about the screen alone. has is a part of the saved request, if the screen leads to that.
		whole      bool
		kinds, has string
	}{
		"opencode/short":    {true, permission, "$ touch a"},
		"opencode/short-40": {true, permission, ""},
		"opencode/short1":   {true, "always deny", ""},
		"opencode/long":     {false, permission, "step-40\ntouch x"},
		"opencode/gap":      {false, permission, "touch hidden"},
		"opencode/edit":     {false, permission, edit},
		"opencode/edit-160": {false, permission, ""},
		"opencode/fetch":    {true, permission, "other.txt"},
		"opencode/multi":    {true, "check check check text", ""},
		"opencode/multi2":   {true, "choice choice choice text", ""},
		"opencode/multi3":   {true, "choice choice", ""},
		"kilo/short0":       {true, "deny choice", ""},
		"kilo/long":         {false, permission, "step-40\ntouch x"},
		"gemini/short":      {true, permission, "$ touch a"},
		"gemini/long":       {false, permission, command},
		"gemini/gap":        {false, permission, "$ touch a\n"},
		"gemini/edit":       {false, "allow always choice deny", edit},
		"gemini/write":      {false, "allow always choice deny", "+new line 01"},
		"gemini/multi":      {false, "check check check", "And then?"},
		"gemini/multi3":     {true, "choice choice", ""},
		"gemini/plan0":      {false, "always allow text deny", ""},
		"pi/wide":           {true, "allow deny", "file-029"},
		"pi/long":           {false, "allow deny", "step-40\ntouch x"},
		"omp/short":         {true, "allow deny", "$ touch a"},
		"omp/long":          {false, "allow deny", command},
		"omp/write":         {false, "allow deny", "+new line 01"},
		"qwen/short":        {true, "allow always always deny", "$ touch a"},
		"qwen/wide":         {false, "allow always always deny", "file-014"},
		"qwen/long":         {false, "allow always always deny", "step-40\ntouch x"},
		"qwen/edit":         {false, permission, "-old line 01"},
		"qwen/write":        {false, permission, "+new line 01"},
		"qwen/multi2":       {true, "choice choice choice text", ""},
		"copilot/short":     {true, permission, "$ touch a"},
		"copilot/long":      {false, permission, command},
		"copilot/edit":      {false, permission, edit},
		"copilot/w79":       {true, permission, ""},
		"copilot/w60":       {true, permission, ""},
		"copilot/w40":       {true, permission, ""},
		"crush/short":       {true, permission, ""},
		"crush/gap":         {false, permission, ""},
		"crush/write":       {false, permission, ""},
		"cline/short":       {false, "allow deny", ""},
		"cline/long-160":    {false, "allow deny", ""},
	} {
		dialog, request := savedDialog(t, name, t.TempDir())
		if strings.HasPrefix(name, "copilot/") {
			request = adapterOf(name).Request("../testdata/copilot/dialogs/" + filepath.Base(name) + ".events")
		}
		request, found := dialog.Pick([]string{request, "bash\n$ make"})
		if dialog.Whole != want.whole || kinds(dialog) != want.kinds || found != (want.has != "") || !strings.Contains(request, want.has) {
			t.Errorf("%s: whole is %v, the kinds are %q, and the excerpt %q leads to %q", name, dialog.Whole, kinds(dialog), dialog.Excerpt, request)
		}
	}
}

func TestShortDialogsNeedNoPayload(t *testing.T) {
	for _, agent := range strings.Fields("opencode kilo gemini pi omp copilot qwen cline crush") {
		for _, name := range []string{agent + "/approve", agent + "/ask-question"} {
			if _, recorded := recordings(t)[name]; !recorded {
				continue
			}
			blocked, _ := recordedScreens(t, name)
			dialog, _ := adapterOf(name).Dialog(blocked[0])
			if !dialog.Whole || dialog.Question != strings.HasSuffix(name, "question") {
				t.Errorf("%s: %+v", name, dialog)
			}
		}
	}
}

func TestTickingMakesNoOtherDialogOfSeveralQuestions(t *testing.T) {
	for _, agent := range []string{"opencode", "gemini"} {
		before, _ := savedDialog(t, agent+"/multi", "")
		after, _ := savedDialog(t, agent+"/multi1", "")
		if !before.Same(after) || before.Options[2].Checked || !after.Options[2].Checked || after.Submit == "" {
			t.Errorf("%+v becomes %+v", before, after)
		}
	}
}

func TestAnAnswersTickMakesNoOtherDialog(t *testing.T) {
	blocked, _ := recordedScreens(t, "opencode/ask-question")
	read := adapterOf("opencode/").Dialog
	before, _ := read(blocked[0])
	if after, found := read(strings.Replace(blocked[0], "1. Red", "1. Red ✓", 1)); !found || !before.Same(after) {
		t.Errorf("%+v becomes %+v", before, after)
	}
}

func TestGeminisPlanComesFromItsFile(t *testing.T) {
	project, plan := t.TempDir(), "# The **plan**\n"
	for n := range 45 {
		plan += fmt.Sprintf("\n%d. Step `number` %d of it", n+1, n+1)
	}
	if err := os.MkdirAll(project+"/id/plans", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(project+"/id/plans/plan.md", []byte(plan), 0o600); err != nil {
		t.Fatal(err)
	}
	payload := fmt.Sprintf(`{"session_id":"id","transcript_path":%q,"tool_name":"exit_plan_mode","tool_input":{"plan_filename":"plan.md"}}`,
		project+"/chats/session.jsonl")
	dialog, _ := savedDialog(t, "gemini/plan0", "")
	if request, _ := dialog.Pick([]string{adapterOf("gemini/").Request(payload)}); request != plan {
		t.Errorf("the request is %q", request)
	}
}

func TestADescribedDialogIsWholeFromItsTop(t *testing.T) {
	const worded, open, boxed = `^Run ((?s:.*))\? \[y/n\]\z`, `^(.*)\? \[y/n\]\z`, `^((?:│.*\n)+)\[y/n\]\z`
	for _, test := range []struct {
		pattern, screen string
		whole           bool
	}{
		{worded, "Run make? [y/n]", true},
		{worded, "Hello\nRun make\nall? [y/n]", true},
		{worded, "Run make\n(3 more lines)? [y/n]", false},
		{open, "Hello\n\nmake? [y/n]", true},
		{open, "Hello\n\nrm -r \\\nmake? [y/n]", false},
		{open, "make? [y/n]", false},
		{boxed, "╭──╮\n│ make │\n[y/n]", true},
		{boxed, "│ make │\n[y/n]", false},
	} {
		row := config.Dialog{Screen: test.pattern, Options: []config.Option{{Label: "Yes", Key: "y"}}}
		if dialog, found := adapters.DescribedDialogs([]config.Dialog{row})(test.screen); !found || dialog.Whole != test.whole {
			t.Errorf("%s in %q: %+v", test.pattern, test.screen, dialog)
		}
	}
}
