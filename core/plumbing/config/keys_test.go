package config

import (
	"strings"
	"testing"
)

func TestATypedValueBecomesTOMLOfItsKeysKind(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"history", "false", "false"},
		{"sound.volume", "1", "1"},
		{"lang", `"en"`, `"en"`},
		{"lang", "", "''"},
		{"alerts.ntfy_token", "12345", "'12345'"},
		{"sound.idle", `"a" # b`, `'"a" # b'`},
		{"sound.player", "mpv --quiet", "'mpv --quiet'"},
		{"sound.player", `["mpv"]`, `["mpv"]`},
		{"alerts.remind_after", "30s", "['30s']"},
	} {
		if got, err := Literal(c.key, c.value); got != c.want {
			t.Errorf("%s %s: got %s, %v; want %s", c.key, c.value, got, err, c.want)
		}
	}
}

func TestABadTypedValueIsToldWhatItsKeyTakes(t *testing.T) {
	for _, c := range []struct{ key, value, ending string }{
		{"history", "maybe", "history must be true or false"},
		{"alerts.terminal", "true\nrelay = true", "true or false"},
		{"sound.volume", "0,5", "a number"},
		{"sound.volume", "2", "from 0 to 1, such as 0.5"},
		{"auto.max_turns", "1.5", "a whole number"},
		{"alerts.cooldown", "{}", `such as "30s" or "2m"`},
		{"alerts.remind_after", "30", `such as ["30s", "2m"]`},
		{"alerts.command", "say done", `in brackets: ["…", "…"]`},
		{"sound.player", "[mpv, --quiet]", `in brackets: ["…", "…"]`},
	} {
		if got, err := Literal(c.key, c.value); err == nil || !strings.HasSuffix(err.Error(), c.ending) {
			t.Errorf("%s %s: got %s, %v; want an error that ends in %s", c.key, c.value, got, err, c.ending)
		}
	}
}

func TestOnlyAValueInQuotesIsToldToDropThem(t *testing.T) {
	for text, want := range map[string]string{
		"history = 'no'":       "history must be true or false, with no quotes",
		"history = 0":          "history must be true or false",
		"sound.volume = '1'":   "sound.volume must be a number, with no quotes",
		"auto.max_turns = 1.5": "auto.max_turns must be a whole number",
		"alerts.command = 'a'": `alerts.command must be a list of quoted values in brackets: ["…", "…"]`,
	} {
		if _, problems := Parse([]byte(text)); len(problems) != 1 || problems[0].Text != want {
			t.Errorf("%s: got %v, want %s", text, problems, want)
		}
	}
}
