package transcript

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// keep adds captures, whose lines are divided by spaces, to a file. It returns the file's messages in the same form.
func keep(t *testing.T, existing string, restart bool, captures ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kept.txt")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.WriteFile(path, []byte(header+existing), 0o600))
	kept := &file{path: path, shown: &shown{}}
	for _, capture := range captures {
		if restart {
			kept = &file{path: path, shown: &shown{}}
		}
		check(kept.addScreen(strings.ReplaceAll(capture, " ", "\n"), 0))
		check(kept.close())
	}
	text, err := os.ReadFile(path)
	check(err)
	var messages []string
	for _, message := range regexp.MustCompile(`(?s)## Screen\n\n(.*?)\n\n\[end `).FindAllSubmatch(text, -1) {
		messages = append(messages, strings.ReplaceAll(string(message[1]), "\n", " "))
	}
	return strings.Join(messages, " | ")
}

func TestAScreenAddsOnlyWhatIsNew(t *testing.T) {
	for name, test := range map[string]struct {
		captures []string
		want     string
	}{
		"no change":          {[]string{"a b", "a b"}, "a b"},
		"scrolled":           {[]string{"a b c", "b c d", "d e"}, "a b c | d | e"},
		"cut at the top":     {[]string{"one two three", "wo three four", "o three four x"}, "one two three | four | x"},
		"the same turn":      {[]string{"go ok", "go ok go ok", "go ok go ok go ok"}, "go ok | go ok | go ok"},
		"repeats, scrolled":  {[]string{"a b ok ok", "b ok ok ok ok"}, "a b ok ok | ok ok"},
		"a redrawn prompt":   {[]string{"a >", "a >x b >", "a >x b >x b >"}, "a > | >x b > | >x b >"},
		"cleared":            {[]string{"a go ok b c d >", "go ok e >"}, "a go ok b c d > | go ok e >"},
		"all scrolled away":  {[]string{"a b >", "x y >"}, "a b > | x y >"},
		"another first line": {[]string{"a b c", "x b c"}, "a b c | x b c"},
		"blank lines":        {[]string{"a  b", "a b  c  d"}, "a  b | c  d"},
	} {
		for _, restart := range []bool{false, true} {
			got := keep(t, "", restart, test.captures...)
			if got != test.want {
				t.Errorf("%s, restart %v: got %q, want %q", name, restart, got, test.want)
			}
		}
	}
}

func TestAFileThatHoldsAScrollbackTwiceGoesOn(t *testing.T) {
	const existing = "\n## Screen\n\none\ntwo\n\n[end 0000000000000001]\n" +
		"\n## Screen\n\nne\ntwo\nthree\n\n[end 0000000000000002]\n"
	got := keep(t, existing, true, "wo three four")
	if got != "one two | ne two three | four" {
		t.Errorf("got %q", got)
	}
}
