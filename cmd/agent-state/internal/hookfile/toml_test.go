package hookfile_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/hookfile"
	"tmux-agent-state/core"
)

const tomlCommand = `test ! -x "$HOME/it's #1/ours" || "$HOME/it's #1/ours"`

var (
	inTOML    = hookfile.For("config.toml")
	tomlSetup = core.Setup{Timeout: 5, Events: []core.Event{{Name: "Stop"}, {Name: "Ask", Matcher: `^a\.b$`}, {Name: "Start"}}}
)

func oursInTOML(command string) bool { return strings.Contains(command, "ours") }

// randomTOML returns settings as a person might have saved them.
func randomTOML(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	filler := func() string { return pick("", "", "\n", "\n\n", "# [[hooks]]\n", " \t\n", "# 删除 hooks = [\n\n") }
	text := filler() + pick("", "model = 'a' # mine\n", "note = '''\n[[hooks]]\ncommand = 'ours'\n'''\n", "when = 1979-05-27T07:32:00+01:00\nx = nan\n")
	inline := pick("", "", "", "hooks = []\n", "hooks=[ ] # none\n", "'hooks' = [{event = 'Stop', command = 'a}'}]\n",
		"hooks = [ # first\n\t{ event = 'Stop', command = 'a' }, # second\n\t{},\n]\n")
	text += inline + filler()
	for _, name := range []string{"a", "b", "c"} {
		text += pick("", "["+name+"]\nhooks = [1]\n", "[["+name+".hooks]]\ncommand = 'ours'\n") + filler()
		if inline == "" {
			text += pick("", "[[hooks]]\nevent = 'Stop'\ncommand = 'a'\n", "  [[ \"hooks\" ]] # mine\n\tcommand = '''\na'''\n") + filler()
		}
	}
	text = strings.TrimSuffix(text, pick("", "\n"))
	return pick("", dotfile.BOM) + strings.Replace(text, "\n", "\r\n", []int{0, 0, -1, 1}[r.IntN(4)])
}

// rewritten returns a text as a program writes it that keeps only its meaning.
func rewritten(t *testing.T, text string) string {
	var settings map[string]any
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, dotfile.BOM)), &settings); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	if list, _ := settings["hooks"].([]any); len(list) == 0 {
		delete(settings, "hooks")
	}
	written, _ := toml.Marshal(settings)
	return string(written)
}

func TestTOMLHooksComeAndGoAndNoOtherByteChanges(t *testing.T) {
	r := rand.New(rand.NewPCG(25, 4))
	must := func(text string, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for i := range 600 {
		original := randomTOML(r)
		if edges := []string{"", "\n", dotfile.BOM, " ", "#", "\r\n"}; i < len(edges) {
			original = edges[i]
		}
		older := must(inTOML.Add(original, core.Setup{Events: []core.Event{{Name: "Gone"}, {Name: "Stop"}}}, "old/ours", oursInTOML))
		added := must(inTOML.Add(older, tomlSetup, tomlCommand, oursInTOML))
		hooks, _ := inTOML.Find(added, oursInTOML)
		for _, event := range tomlSetup.Events {
			if len(hooks) != 3 || !slices.ContainsFunc(hooks, func(h core.Hook) bool { return h.Event == event && h.Command == tomlCommand }) {
				t.Fatalf("%q has the hooks %+v", added, hooks)
			}
		}
		if bare := strings.Count(added, "\n") - strings.Count(added, "\r\n"); strings.Contains(original, "\r") && bare > strings.Count(original, "\n")-strings.Count(original, "\r\n") {
			t.Fatalf("%q has lost its line ends in %q", original, added)
		}
		for _, text := range []string{added, rewritten(t, added)} {
			if again := must(inTOML.Add(text, tomlSetup, tomlCommand, oursInTOML)); again != text {
				t.Fatalf("a second install made %q of %q", again, text)
			}
		}
		if got := must(inTOML.Remove(added, "", oursInTOML)); got != original {
			t.Fatalf("%q came back as %q", original, got)
		}
		if got := must(inTOML.Remove(rewritten(t, added), original, oursInTOML)); rewritten(t, got) != rewritten(t, original) {
			t.Fatalf("after a rewrite, %q came back as %q", original, got)
		}
	}
}

func TestWhatAPersonAddedAroundATOMLHookStays(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\n\n[[hooks]] # one\n# two\ncommand = 'ours' # three\n\n[b]\n":     "a = 1\n# one\n# two\n# three\n\n[b]\n",
		"[[hooks]]\ncommand = 'ours'\n[[hooks]]\ncommand = 'a'":                  "[[hooks]]\ncommand = 'a'",
		"hooks = [ # mine\n{command = 'ours'}, {command = 'a'}]":                 "hooks = [ # mine\n {command = 'a'}]",
		"hooks = [{command = 'a'}, {command = 'ours'} ]\n[b]\nhooks = [{c = 1}]": "hooks = [{command = 'a'}, ]\n[b]\nhooks = [{c = 1}]",
	} {
		if got, err := inTOML.Remove(text, "", oursInTOML); got != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestTOMLThatCannotBeEditedIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"a = 1\nb = \n":     "line 2: it is not valid TOML",
		"a = 1\na = 2\n":    "not valid TOML",
		"\xff\xfea\x00":     "UTF-16",
		"[hooks]\na = 1\n":  "list of tables",
		"hooks = ['a']\n":   "list of tables",
		"hooks.Stop = []\n": "list of tables",
		"[[hooks]]\ncommand = 'ours'\nmodel = 'mine'\n": `"model" stands in`,
	} {
		_, adding := inTOML.Add(text, tomlSetup, tomlCommand, oursInTOML)
		_, removing := inTOML.Remove(text, "", oursInTOML)
		for _, err := range []error{adding, removing} {
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %v, want %q", text, err, cause)
			}
		}
	}
}
