package cline

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tmux-agent-state/core"
)

func TestTheTitleTellsOfAnotherConversation(t *testing.T) {
	folder := t.TempDir()
	for id, prompt := range map[string]string{"1": "Fix the login", "2": "Write a parser", "3": "Twin", "4": "Twin", "open": "Hi"} {
		status := "completed"
		if id == "open" {
			status = "idle"
		}
		_ = os.Mkdir(filepath.Join(folder, id), 0o700)
		text := fmt.Sprintf(`{"cwd":"/p","status":%q,"prompt":"<user_input>%s</user_input>"}`, status, prompt)
		if err := os.WriteFile(filepath.Join(folder, id, id+".json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ known, title, want string }{
		{"1", "> Fix the login", ""},
		{"1", "Cline", core.NoConversation},
		{"1", "> Write a p...", "2"},
		{"1", "> Twin", core.NoConversation},
		{"open", "> A turn too short to be seen", ""},
	} {
		o, now := opened{folder: folder}, time.Now()
		o.turnRuns("> Fix the login")
		if got := o.conversation(c.title, "/p", c.known, core.At(now)); got.ID != "" {
			t.Errorf("%+v gives %+v at once", c, got)
		}
		if got := o.conversation(c.title, "/p", c.known, core.At(now.Add(2*time.Second))); got.ID != c.want {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}
