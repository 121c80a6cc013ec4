package adapters_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// ending is how a recording's turn must be shown. testdata/README.md has the keys.
type ending struct {
	Outcome               core.Outcome
	Message, Answer, Task string
	ResetsAt              int64 `toml:"resets_at"`
	Resumes               bool
}

// firstEnd returns the first record with a failure or with a wait for a limit's end, or else the last.
func (p played) firstEnd() (record core.Record) {
	for _, shown := range p.shown {
		record = shown.Record
		if record.Outcome.IsFailure() || record.Resumes {
			break
		}
	}
	return record
}

// checkEnd leaves out the task and the answer where only a hook could name the transcript.
func checkEnd(t *testing.T, p played, want ending) {
	got := p.firstEnd()
	const slack = 2 // seconds, for a delay that counts from a request
	if off := got.ResetsAt - want.ResetsAt; got.Outcome != want.Outcome || !strings.Contains(got.Message, want.Message) ||
		strings.Contains(got.Message, `{"`) || max(off, -off) > slack || got.Resumes != want.Resumes {
		t.Errorf("the turn ended in %+v with %q, want %+v", got.Ending, got.Message, want)
	}
	if got.Outcome.IsFailure() && got.Answer != "" {
		t.Errorf("a failure has the answer %q", got.Answer)
	}
	if want.Task != "" && got.Conversation.ID != "" && (got.Conversation.Task() != want.Task || !strings.HasPrefix(got.Answer, want.Answer)) {
		t.Errorf("%q was answered with %q, want %+v", got.Conversation.Task(), got.Answer, want)
	}
}

func TestClaudeAlertsOnceWhenItGivesUpWaitingForALimit(t *testing.T) {
	const at, notice = 20_000, "Automatic continue was turned off"
	limited := slices.DeleteFunc(load(t, "claude/usage-limit"), func(e event) bool { return e.ms > at })
	file, seen := limited.session()
	path := limited[slices.IndexFunc(limited, func(e event) bool { return e.kind == "append" })].Get("path").Str
	written := time.UnixMilli(file.Get("startedAt").Int() - seen + at).Format(time.RFC3339Nano)
	line := fmt.Sprintf(`{"type":"system","content":%q,"timestamp":%q}`, notice, written)
	hook := event{at, "hook", gjson.Parse(fmt.Sprintf(
		`{"payload":{"hook_event_name":"Notification","notification_type":"quota_auto_resume_disabled","session_id":%q,"message":%q}}`,
		file.Get("sessionId").Str, notice+"."))}
	logged := event{at + 100, "append", gjson.Parse(fmt.Sprintf(`{"path":%q,"line":%q}`, path, line))}
	for _, hooks := range []bool{true, false} {
		p := play(t, shipped.Find("claude"), append(slices.Clone(limited), hook, logged, event{ms: 2 * at}), hooks)
		if got := p.pane; len(p.sounds) != 2 || got.Ending != (core.Ending{Outcome: core.Limited, ResetsAt: 1798230627}) || !strings.HasPrefix(got.Message, notice) {
			t.Errorf("hooks %v: sounds at %v, and %+v with %q", hooks, p.sounds, got.Ending, got.Message)
		}
	}
}

func TestAMessageIsWhole(t *testing.T) {
	long := strings.Repeat("word\n", 100)
	for name, line := range map[string]string{
		"claude": `{"type":"assistant","message":{"content":[{"type":"text","text":%q},{"type":"tool_use"},{"type":"text","text":"end"}]}}`,
		"codex":  `{"payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"text":%q},{"text":"end"}]}}}`,
		"gemini": `{"type":"gemini","content":[{"text":%q},{"text":"end"}]}`,
		"pi":     `{"message":{"role":"assistant","content":[{"type":"thinking"},{"type":"text","text":%q},{"type":"text","text":"end"}]}}`,
	} {
		line = fmt.Sprintf(line, long)
		if got, _ := shipped.Find(name).Message(line); got != (core.Message{Who: core.WhoAnswer, Text: long + "\n\nend"}) {
			t.Errorf("%s: got %+v", name, got)
		}
		if _, ok := shipped.Find(name).Message(line[:len(line)-1]); ok {
			t.Errorf("%s reads a line that is half written", name)
		}
	}
}
