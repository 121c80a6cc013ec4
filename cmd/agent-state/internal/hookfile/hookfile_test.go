package hookfile

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/core"
)

const command = `ours "$HOME/<a>"`

var setup = core.Setup{Events: []core.Event{{Name: "Stop"}, {Name: "PreToolUse", Matcher: "ask.*"}}, Timeout: 5}

func owns(command string) bool { return strings.HasPrefix(command, "ours ") }

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

type failer interface{ Fatalf(string, ...any) }

// roundTrip checks all that is promised of a text that Add accepts.
func roundTrip(t failer, original, added string) {
	hooks, err := Find(added, owns)
	if err != nil || len(hooks) != len(setup.Events) {
		t.Fatalf("found %v, %v in\n%s", hooks, err, added)
	}
	if again, err := Add(added, setup, command, owns); again != added {
		t.Fatalf("a second Add gave %q, %v", again, err)
	}
	if before, _ := Find(original, owns); len(before) > 0 {
		return
	}
	if removed, err := Remove(added, original, owns); removed != original {
		t.Fatalf("Remove gave %q, %v\nwant %q", removed, err, original)
	}
}

// settings draws a settings file with any spacing.
func settings(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    "}).Draw(t, "gap")
	}
	join := func(brackets string, parts []string) string {
		for i := range parts {
			parts[i] = gap() + parts[i] + gap()
		}
		return brackets[:1] + strings.Join(parts, ",") + gap() + brackets[1:]
	}
	some := func(from ...string) []string {
		return rapid.SliceOfNDistinct(rapid.SampledFrom(from), 0, len(from), rapid.ID).Draw(t, "some")
	}
	groups := func() string {
		return join("[]", some(`{}`, `{"hooks":[ ]}`, `{"matcher":"ask.*","hooks":[{"command":"mine"},{"type":"prompt"}]}`))
	}
	events := join("{}", some(`"Stop":`+gap()+groups(), `"PreToolUse" :`+groups(), `"a.b*":`+groups(), `"enabled":true`))
	root := join("{}", some(`"hooks":`+gap()+events, `"n":1.50e3`, `"s":"é // \"hooks\": {"`, `"o":{"hooks":[null]}`))
	return rapid.SampledFrom([]string{"", dotfile.BOM}).Draw(t, "dotfile.BOM") + gap() + rapid.SampledFrom([]string{root, root, root, ""}).Draw(t, "root") + gap()
}

func TestAddThenRemoveGivesTheSameBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := settings(t)
		added, err := Add(original, setup, command, owns)
		if err != nil || !json.Valid([]byte(strings.TrimPrefix(added, dotfile.BOM))) {
			t.Fatalf("Add gave %q, %v", added, err)
		}
		roundTrip(t, original, added)
	})
}

func TestAddMovesNoOtherHook(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mine := func(command string) bool { return command == "mine" }
		original := settings(t)
		added, _ := Add(original, setup, command, owns)
		before, _ := Find(original, mine)
		if after, _ := Find(added, mine); !slices.Equal(before, after) {
			t.Fatalf("%v became %v", before, after)
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{
		"", "{ }", dotfile.BOM + "{\r\n\t\"hooks\": {\"Stop\": [ ]}\r\n}", `{"a":1,} // b`,
		`{"hooks":{"Stop":[{"hooks":[{"command":"ours 1"},{"command":"mine"}]}],"Old":[{"hooks":[{"command":"ours 2"}]}]}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, original string) {
		if added, err := Add(original, setup, command, owns); err == nil {
			roundTrip(t, original, added)
		}
		if removed, err := Remove(original, original, owns); err == nil {
			if left, err := Find(removed, owns); len(left) > 0 || err != nil {
				t.Fatalf("Remove left %q", removed)
			}
		}
	})
}

func TestNewLinesLookLikeTheirNeighbours(t *testing.T) {
	one := core.Setup{Events: []core.Event{{Name: "Stop"}}, Timeout: 5}
	for original, want := range map[string]string{
		`{"a":1}`: `{"a":1,"hooks":{"Stop":[{"hooks":[{"type":"command","command":"ours x","timeout":5}]}]}}`,
		"{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": []\r\n\t}\r\n}": strings.ReplaceAll(`{
	"hooks": {
		"Stop": [
			{
				"hooks": [
					{
						"type": "command",
						"command": "ours x",
						"timeout": 5
					}
				]
			}
		]
	}
}`, "\n", "\r\n"),
	} {
		if got, err := Add(original, one, "ours x", owns); got != want {
			t.Errorf("got %q, %v\nwant %q", got, err, want)
		}
	}
}

func TestARefusalNamesTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n\n}":                      "line 2: JSON allows no comma before '}'",
		"{\n\"a\": 1\n\"b\": 2}":                 "line 3: it is not valid JSON",
		"{\n\"a\": [\n":                          "line 2: it is not valid JSON",
		"{\n\"a\": \"//\"\n/* why */ }":          "line 3: it has comments",
		"// only this":                           "line 1: it has comments",
		"\n[]":                                   "line 2: the settings must be a JSON object",
		"{\n\"hooks\": null}":                    `line 2: "hooks" must be an object`,
		"{\"hooks\": {},\n\"hooks\": {}}":        `line 2: "hooks" is there twice`,
		"{\"hooks\": {\n\"Stop\": {}}}":          `line 2: "Stop" must be an array`,
		"{\"hooks\": {\"Stop\": [\n\"say x\"]}}": `line 2: "Stop" must hold objects`,
		"\xff\xfe{\x00}\x00":                     "it is saved as UTF-16",
	} {
		if _, err := Add(text, setup, command, owns); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestTheSnippetDoesAddsWorkEvenAmongComments(t *testing.T) {
	text := "// by hand\n" + Snippet(setup, command)
	if got, err := Add(text, setup, command, owns); got != text {
		t.Errorf("got %q, %v", got, err)
	}
}
