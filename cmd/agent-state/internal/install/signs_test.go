package install

import (
	"os"
	"path/filepath"
	"testing"

	"tmux-agent-state/core"
)

func TestANamesakeIsNotTheAgent(t *testing.T) {
	folder := t.TempDir()
	agent := core.Agent{Name: "sh", Folder: func(core.Getenv) string { return folder }, Setup: core.Setup{Signs: []string{"own"}}}
	if Present(agent, nil) {
		t.Error("a command and a folder of its name were taken for it")
	}
	if err := os.WriteFile(filepath.Join(folder, "own"), nil, 0o600); err != nil || !Present(agent, nil) {
		t.Error("it was not found by its own file", err)
	}
}
