package config

import (
	"fmt"
	"strings"
	"testing"
)

func numbered(format string, count int) []byte {
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, format, i)
	}
	return text
}

const agentTable = "[[agent]]\nname = 'a%d'\nprocess = 'a'\nworking_screen = 'busy'\n"

func TestTablesPastTheLimitAreIgnoredAndNamed(t *testing.T) {
	if config, problems := Parse(numbered(agentTable, maxAgents)); len(config.Agents) != maxAgents || problems != nil {
		t.Errorf("at the limit: %d agents and %v", len(config.Agents), problems)
	}
	config, problems := Parse(numbered(agentTable, 1000))
	if len(config.Agents) != maxAgents || config.Agents[2].Line != 9 || len(problems) != 1 || problems[0].Line != 4*maxAgents+1 {
		t.Errorf("past the limit: %d agents and %v", len(config.Agents), problems)
	}
}

func TestOnlyTheFirstMistakesAreListed(t *testing.T) {
	config, problems := Parse(append(numbered("key%d = 1\n", 1000), "discover = false"...))
	if config.Discover || len(problems) != maxProblems+1 {
		t.Fatalf("discover is %v, with %d problems", config.Discover, len(problems))
	}
	if last := problems[maxProblems]; last.Line != maxProblems+1 || !strings.Contains(last.Text, "(900)") {
		t.Errorf("the last problem is %v", last)
	}
}

func TestAFileWithTooManyKeysIsRefusedWhole(t *testing.T) {
	for _, text := range []string{
		string(numbered("key%d = 1\n", maxKeys)),
		string(numbered("[table%d]\n", maxKeys)),
		"a = {" + string(numbered("key%d = 1, ", maxKeys)) + "b = 1}",
	} {
		config, problems := Parse([]byte("discover = false\n" + text))
		if !config.Discover || len(problems) != 1 || !strings.Contains(problems[0].Text, "at most 5000 keys") {
			t.Errorf("%.20q: discover is %v, with %.200v", text, config.Discover, problems)
		}
	}
}

func TestADurationIsWrittenAsAPersonWould(t *testing.T) {
	for _, text := range []string{"0s", "150ms", "30s", "10m", "1m30s", "1h", "1h10m"} {
		var length Duration
		if err := length.UnmarshalText([]byte(text)); err != nil || length.String() != text {
			t.Errorf("%s: got %v and %v", text, length, err)
		}
	}
}

func TestPatternsCountWithTheirRepeatsWrittenOut(t *testing.T) {
	for pattern, fits := range map[string]bool{
		strings.Repeat("a{1000}", 9):         true,
		strings.Repeat("a{1000}", 11):        false,
		strings.Repeat("(ab{30}){0,30}", 12): false,
		strings.Repeat("a{1000}", 5000):      false,
	} {
		config, problems := Parse(fmt.Appendf(nil, agentTable+"idle_screen = '%s'", 0, pattern))
		refused := len(config.Agents) == 0 && len(problems) == 1 && problems[0].Line == 5
		if refused == fits {
			t.Errorf("%.20s, of %d bytes: got %.200v", pattern, len(pattern), problems)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string][]byte{
		"usual":        []byte("history = true\n[sound]\nvolume = 0.5\n"),
		"150 tables":   numbered(agentTable, 150),
		"1000 tables":  numbered(agentTable, 1000),
		"unknown keys": numbered("key%d = 1\n", 20000),
		"repeats":      fmt.Appendf(nil, agentTable+"idle_screen = '%s'", 0, strings.Repeat("a{1000}", 5000)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Parse(text)
			}
		})
	}
}

func TestACopyOfAShippedDescriptionIsWithinTheLimits(t *testing.T) {
	files := agentFiles("../../../adapters/agents")
	if len(files) == 0 {
		t.Fatal("no shipped description was found")
	}
	for _, file := range files {
		if _, problems := ReadAgent(file); len(problems) > 0 {
			t.Errorf("%v", problems)
		}
	}
}
