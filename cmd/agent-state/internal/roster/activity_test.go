package roster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/core/observe/plans"
	"tmux-agent-state/core/plumbing/config"
)

func appendLine(t *testing.T, path, line string) {
	t.Helper()
	old, _ := os.ReadFile(path)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, append(old, line+"\n"...), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheStepFollowsEachRecordedTranscript(t *testing.T) {
	agents := adapters.Load(config.Default())
	for name, label := range map[string]string{"claude": "transcript", "codex": "rollout", "gemini": "chat", "qwen": "chat", "copilot": "events"} {
		recording, _ := os.ReadFile("../../../../testdata/" + name + "/approve.jsonl")
		path, step := filepath.Join(t.TempDir(), "transcript"), ""
		var last reading
		for event := range strings.Lines(string(recording)) {
			if gjson.Get(event, "type").Str == "append" && gjson.Get(event, "label").Str == label {
				appendLine(t, path, gjson.Get(event, "line").Str)
				last = readTranscript(agents.Find(name), path)
				step = max(step, last.step)
			}
		}
		if !strings.Contains(step, ": ") || last.step != "" || last.prompt == "" {
			t.Errorf("%s: the step was %q, and at the end it is %q after the prompt %q", name, step, last.step, last.prompt)
		}
	}
}

func TestThePlansLineHasTheLatestFigureOfEachCurrentWindow(t *testing.T) {
	home, now := t.TempDir(), time.Now()
	r := Roster{App: app.App{Agents: adapters.Load(config.Default()), Now: func() time.Time { return now }}}
	r.App.Getenv = func(name string) string { return map[string]string{"HOME": home}[name] }
	count := func(file, id string, age time.Duration, minutes, percent int, left int64) {
		const line = `{"timestamp":%q,"payload":{"rate_limits":{"limit_id":%q,` +
			`"primary":{"used_percent":%d,"window_minutes":%d,"resets_at":%d},"secondary":null}}}`
		path := home + "/.codex/sessions/2026/01/01/rollout-" + file + ".jsonl"
		appendLine(t, path, fmt.Sprintf(line, now.Add(-age).Format(time.RFC3339), id, percent, minutes, now.Unix()+left))
	}
	count("a", "codex", 2*time.Hour, 10080, 50, 600)
	count("a", "spark", time.Hour, 10080, 7, 600)
	count("b", "codex", 6*time.Hour, 300, 99, -600)
	count("b", "codex", 3*time.Hour, 10080, 40, 600)
	var reader plans.Reader
	want := func(line string) {
		t.Helper()
		if got := r.PlanLine(r.Plans(&reader)); got != line {
			t.Errorf("got %q, want %q", got, line)
		}
	}
	want("codex 7d 50% spark 7d 7% (2h ago)")
	count("b", "codex", 0, 10080, 51, 600)
	count("b", "spark", 0, 10080, 8, 600)
	count("a", "codex", -time.Second, 10080, 99, -600)
	appendLine(t, home+"/.claude/agent-state-usage.json", fmt.Sprintf(
		`{"seenAt":%d,"rateLimits":[{"kind":"five_hour","percentUsed":42,"resetsAt":%q}]}`, now.Unix(), now.Add(time.Hour).Format(time.RFC3339)))
	want("codex 7d 51% spark 7d 8% · claude 5h 42%")
}
