package tomledit

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
)

var volume = []string{"sound", "volume"}

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestSetFindsThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "[sound]\nvolume = 0.5\n",
		"a = 1":                                 "a = 1\n\n[sound]\nvolume = 0.5\n",
		"[sound] # x\n\"volume\"  =  1 # y\n":   "[sound] # x\n\"volume\"  =  0.5 # y\n",
		"[sound]\nvolume = [\n1,\n] # y\n":      "[sound]\nvolume = 0.5 # y\n",
		"[sound]\na = 1 # y\n\n# z\n[alerts]\n": "[sound]\na = 1 # y\nvolume = 0.5\n\n# z\n[alerts]\n",
		dotfile.BOM + "[sound]\r\n# volume = 1": dotfile.BOM + "[sound]\r\nvolume = 0.5\r\n# volume = 1\r\n",
		"#volume = 1\n[sound]\n#a = 1\n#volume = 1\n": "#volume = 1\n[sound]\n#a = 1\nvolume = 0.5\n#volume = 1\n",
		"sound = { # x\nvolume = 1, # y\n}\n":         "sound = { # x\nvolume = 0.5, # y\n}\n",
		"sound.a = 1\n[alerts]\n":                     "sound.a = 1\nsound.volume = 0.5\n[alerts]\n",
		"sound = { a = 1 }\n":                         "sound = { volume = 0.5, a = 1 }\n",
		"sound = { volume = 1, a = 1 }\n":             "sound = { volume = 0.5, a = 1 }\n",
		"a = '''\n[sound]\nvolume = 1\n'''\n":         "a = '''\n[sound]\nvolume = 1\n'''\n\n[sound]\nvolume = 0.5\n",
	} {
		if got, err := Set(text, volume, "0.5"); got != want {
			t.Errorf("%q: got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func TestACommentInsideAValueIsNeverLost(t *testing.T) {
	for _, text := range []string{"sound.volume = [ # x\n1]", "[sound]\r\nvolume = [\r\n[1, # x\r\n],\r\n]\r\n"} {
		if got, err := Set(text, volume, "0.5"); err == nil {
			t.Errorf("Set made %q of %q", got, text)
		}
		if got, err := Unset(text, volume); err == nil {
			t.Errorf("Unset made %q of %q", got, text)
		}
	}
}

func TestSetKeepsEveryOtherLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := func(from ...string) string {
			return strings.Join(rapid.SliceOfNDistinct(rapid.SampledFrom(from), 0, len(from), rapid.ID).Draw(t, "some"), "")
		}
		body := func() string { return some("# why\n", "\n", "a = 'volume = 1' # b\n", "\tc = [\n1, # d\n]\n") }
		text := body() + some("[sound]\n"+body(), "[alerts]\n"+body(), "[[agent]]\nvolume = 1\n"+body())
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		key := rapid.SampledFrom([][]string{volume, {"discover"}}).Draw(t, "key")
		first, err := Set(text, key, "0.25")
		if err != nil {
			t.Fatal(err)
		}
		rest := first
		for line := range strings.Lines(text) {
			var found bool
			if _, rest, found = strings.Cut(rest, line); !found {
				t.Fatalf("%q is gone from %q", line, first)
			}
		}
		if second, _ := Set(first, key, "true"); second != strings.Replace(first, "0.25", "true", 1) {
			t.Fatalf("%q became %q", first, second)
		}
	})
}

func FuzzSet(f *testing.F) {
	for _, seed := range []string{"", "[sound]\nvolume = 1", "sound = {a = {b = 1}}", "sound.a = nan\n[[agent]]", "[sound.a]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if once, err := Set(text, volume, "0.5"); err == nil {
			if twice, err := Set(once, volume, "0.5"); twice != once {
				t.Errorf("%q became %q, %v", once, twice, err)
			}
		}
	})
}
