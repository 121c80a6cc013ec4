package gemini_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/plumbing/config"
)

// chat writes a chat log of one turn, as it was some time ago.
func chat(t *testing.T, path, id, prompt, answer string, age time.Duration) string {
	text := fmt.Sprintf(`{"sessionId":%q}
{"type":"user","content":%q}
{"type":"gemini","content":%q}
`, id, prompt, answer)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_ = os.Chtimes(path, time.Time{}, time.Now().Add(-age))
	return path
}

func TestAResumedSessionHasItsOwnChatLog(t *testing.T) {
	folder := t.TempDir()
	want := chat(t, filepath.Join(folder, "session-2026-12-01T10-00-aaaa.jsonl"), "aaaa", "Hi", "Hello", 0)
	named := chat(t, filepath.Join(folder, "session-2026-12-01T10-00-1-aaaa.jsonl"), "aaaa", "", "", 0)
	payload := fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"resume","session_id":"aaaa","transcript_path":%q}`, named)
	call := core.Call{Payload: payload, Getenv: func(string) string { return "" }, Ancestors: func() []core.Process { return nil }}
	if got, _ := adapters.Load(config.Default()).Find("gemini").Hook(call); got.Usage.Transcript != want {
		t.Errorf("the chat log is %q", got.Usage.Transcript)
	}
}

func TestAnotherChatIsThePanesOnlyIfTheScreenShowsIt(t *testing.T) {
	folder := t.TempDir()
	known := chat(t, filepath.Join(folder, "session-1-aaaa.jsonl"), "aaaa", "Fix the login", "It is fixed.", time.Hour)
	chat(t, filepath.Join(folder, "session-2-bbbb.jsonl"), "bbbb", "Write a parser", "The **parser** is written.", time.Second)
	for screen, want := range map[string]core.Conversation{
		"✦ It is fixed.\n >   Type your message":              {ID: "aaaa", Prompt: "Fix the login"},
		"✦ The parser is\n  written.\n >   Type your message": {ID: "bbbb", Prompt: "Write a parser"},
	} {
		arbiter := state.NewArbiter(adapters.Load(config.Default()).Find("gemini"), core.Process{}, func(string) string { return "" })
		pane := core.Pane{Title: "◇  Ready (project)"}
		pane.Phase, pane.Conversation.ID, pane.Usage.Transcript = core.PhaseIdle, "aaaa", known
		seen := arbiter.Look(pane, core.At(time.Now()), func() core.Screen { return core.Screen{Text: screen} })
		if got := pane.Conversation.With(seen.Conversation); got != want {
			t.Errorf("with the screen %q the conversation is %+v", screen, got)
		}
	}
}
