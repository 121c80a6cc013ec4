package claude

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// The team's file goes on calling a teammate active after an interrupt, and after its pane is closed.
func TestATeammateThatTellsOfNoEndStopsWorking(t *testing.T) {
	const prompt = `{"type":"user","teamName":"crew","agentName":"mate","message":{"content":"Look around"}}` + "\n"
	const interrupt = `{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}` + "\n"
	mate := exec.Command("sh", "-c", "echo; read line", "sh", teammateFlag, "mate@crew")
	input, _ := mate.StdinPipe()
	output, _ := mate.StdoutPipe()
	if err := mate.Start(); err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	_, _ = output.Read(make([]byte, 1))
	folder := t.TempDir()
	transcript := filepath.Join(folder, "projects", "-my-project", "a.jsonl")
	write(t, filepath.Join(folder, "sessions", fmt.Sprint(mate.Process.Pid, ".key")), "")
	write(t, filepath.Join(folder, "teams", "crew", "config.json"),
		`{"leadSessionId":"lead","members":[{"agentId":"mate@crew","backendType":"tmux","cwd":"/my/project","isActive":true}]}`)
	self, _ := proc.Read(os.Getpid())
	now := core.At(time.Now())
	works := func(crew *team) bool {
		crew.find(session{id: "lead"}, now)
		return crew.works(crew.inPanes()["mate@crew"], now)
	}

	crew := newTeam(self.ProcessID, folder)
	for _, step := range []struct {
		lines string
		want  bool
	}{{prompt, true}, {prompt + interrupt, false}, {prompt + interrupt + prompt, true}} {
		write(t, transcript, step.lines)
		if got := works(crew); got != step.want {
			t.Errorf("it works: %v, after\n%s", got, step.lines)
		}
	}
	_ = input.Close()
	_ = mate.Wait()
	if works(crew) || works(newTeam(self.ProcessID, folder)) {
		t.Error("it works after its process has ended")
	}
}
