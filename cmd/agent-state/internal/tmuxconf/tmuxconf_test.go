package tmuxconf

import (
	"strings"
	"testing"
)

var line = Line(`"$HOME/a \"b\"/agent-state/agents.conf"`)

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", "\n", "set -g mouse on", "a\r\nb\r\n", "a\r\nb", "\xef\xbb\xbfa\n", "bind x \\\n", "bind x \\", "# : << 'EOF'\na\n# EOF\n", "# " + line} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, original string) {
		added, err := Add(original, line)
		if err != nil || HasLine(original) {
			return
		}
		if again, _ := Add(added, line); again != added || !HasLine(added) {
			t.Errorf("Add gave %q, and then %q", added, again)
		}
		if removed := Remove(added, original); removed != original {
			t.Errorf("Remove gave %q, want %q", removed, original)
		}
	})
}

func TestWhereTheLineGoes(t *testing.T) {
	for original, want := range map[string]string{
		"a":                        "a\nLINE\n",
		"a\r\n":                    "a\r\nLINE\r\n",
		"a \\\n":                   "a \\\n\nLINE\n",
		"# : << 'EOF'\na\n# EOF\n": "# : << 'EOF'\nLINE\na\n# EOF\n",
		"a\n  " + Line(`"/old/agent-state/agents.conf"`) + "\nb\n": "a\n  LINE\nb\n",
	} {
		if got, _ := Add(original, line); got != strings.Replace(want, "LINE", line, 1) {
			t.Errorf("%q became %q", original, got)
		}
	}
}
