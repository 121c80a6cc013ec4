package config

import (
	"strings"
	"testing"
	"time"
)

func TestADurationMayHaveDays(t *testing.T) {
	for text, want := range map[string]time.Duration{"0": 0, "90s": 90 * time.Second, "1d": 24 * time.Hour, "1.5d": 36 * time.Hour, "1d12h": 36 * time.Hour} {
		settings, problems := Parse([]byte("alerts.min_turn = '" + text + "'"))
		if got := settings.Alerts.MinTurn.Length(); got != want || len(problems) > 0 {
			t.Errorf("%s: got %v, %v", text, got, problems)
		}
	}
	for _, text := range []string{"", "d", "30", "-1d", "-5m", "1d-1h", "1h1d", "1d5", "999999d", "soon"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q was taken for %v", text, got)
		}
	}
}

func TestASyntaxErrorSaysWhatToType(t *testing.T) {
	for line, want := range map[string]string{
		"lang = “en”":                  "curly quotes",
		"lang = ‘en’\r":                "curly quotes",
		`lang = "en”`:                  "curly quotes",
		`lang = “en"`:                  "curly quotes",
		`remote_programs = ["a", “b”]`: "curly quotes",
		"lang\u00a0= 'en'":             "U+00A0",
		"lang ＝ 'en'":                  "U+FF1D",
		"lang = 'caf\xe9'":             "save the file as UTF-8",
		"lang = en":                    "needs quotes",
		"auto.after = 1d":              "needs quotes",
		"relay = True":                 "true or false",
		"sound.volume = 0,5":           "0.5",
		`history = "“twice”"`:          "already",
	} {
		text := []byte("history = true\n" + line + "\ndiscover = “later”\n")
		_, inConfig := Parse(text)
		for _, problems := range [][]Problem{inConfig, new(Agent).read(text)} {
			if len(problems) != 1 || problems[0].Line != 2 || !strings.Contains(problems[0].Text, want) {
				t.Errorf("%q: got %+v, want %q", line, problems, want)
			}
		}
	}
}
