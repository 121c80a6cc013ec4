package config

import (
	"strings"
	"testing"
)

func TestAFileWithAMistakeRecordsAndSendsNoMoreThanItSeemsToAllow(t *testing.T) {
	allOn := func() Config {
		config := Default()
		config.Alerts.SendRequest = true
		return config
	}
	for text, want := range map[string][2]bool{ // history, and send_request
		"[sound]\nhistory = false":                        {false, false},
		"history = no\nalerts.send_request = true":        {false, true},
		"history = 'false'":                               {false, false},
		"[alerts]\n[alerts]\n# send_request = true":       {true, false},
		"[alerts]\nsend_request = true\n[alerts]":         {true, true},
		"alerts = {send_request = true}\nbogus = 1":       {true, true},
		"send_request = true # history = false":           {true, false},
		"send_request=false\n[alerts]\nsend_request=true": {true, false},
	} {
		config, _ := parse([]byte(text), allOn)
		got := [2]bool{config.History, config.Alerts.SendRequest}
		if got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestAMisplacedKeyIsToldWhereItBelongs(t *testing.T) {
	for text, want := range map[string]string{
		"[alerts]\nhistory = false": "move history above the first table",
		"[sound]\nntfy_url = ''":    "put ntfy_url below [alerts]",
		"\nvolume = 1":              "put volume below [sound]",
		"[alerts]\n[alerts]":        "table alerts already exists, so join the two",
	} {
		_, problems := Parse([]byte(text))
		if len(problems) != 1 || problems[0].Line != 2 || !strings.Contains(problems[0].Text, want) {
			t.Errorf("%q: got %v, want %q on line 2", text, problems, want)
		}
	}
}
