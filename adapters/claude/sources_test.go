package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"tmux-agent-state/core"
)

func TestAnAgentThatHasEndedSharesNoFolder(t *testing.T) {
	folder := t.TempDir()
	file := sessionPath(2, folder)
	if err := os.Mkdir(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	a := adapter{core.Agent{Runs: func(core.Process) bool { return true }, Folder: func(core.Getenv) string { return folder }}}
	ended := exec.Command("true")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	for pid, want := range map[int]bool{os.Getpid(): true, ended.Process.Pid: false} {
		if got := a.sharesFolder(core.Process{ProcessID: core.ProcessID{PID: pid}}, file); got != want {
			t.Errorf("process %d shares the folder: got %v, want %v", pid, got, want)
		}
	}
}
