package copilot_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/plumbing/config"
)

func TestOfSeveralOpenSessionsTheOneOnTheScreenIsThePanes(t *testing.T) {
	home, pid := t.TempDir(), strconv.Itoa(os.Getpid())
	write := func(name, text string) {
		path := filepath.Join(home, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, id := range []string{"aa", "bb"} {
		write("session-state/"+id+"/events.jsonl", `{"type":"user.message","data":{"content":"Task `+id+`"}}`+"\n")
	}
	write("session-state/bb/inuse."+pid+".lock", pid) // the other is resumed, and has none
	const registers = "2026-12-29T23:15:04.478Z [INFO] Registering foreground session: "
	write("logs/process-1000-"+pid+".log", registers+"bb\n") // an earlier process had the same pid

	process := core.Process{ProcessID: core.ProcessID{PID: os.Getpid()}}
	arbiter := state.NewArbiter(adapters.Load(config.Default()).Find("copilot"), process, func(string) string { return home })
	var pane core.Pane
	pane.Owner = process.ProcessID
	log := ""
	for _, step := range []struct{ added, want string }{
		{registers + "aa\n", "aa"},
		{registers + "b", "aa"},
		{"b\n", "bb"},
		{"2026-12-29T23:15:05.000Z [INFO] Unregistering foreground session: aa\n", "bb"},
		{registers + "aa\n", "aa"},
	} {
		log += step.added
		write("logs/process-2000-"+pid+".log", log)
		got := pane.Conversation.With(arbiter.Look(pane, core.At(time.Now()), func() core.Screen { return core.Screen{} }).Conversation)
		if got.ID != step.want || got.Task() != "Task "+step.want {
			t.Fatalf("after %q the conversation is %+v", log, got)
		}
		pane.Conversation = got
	}
}
