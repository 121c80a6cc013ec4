package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"tmux-agent-state/core"
)

type busy struct{ core.Silent }

func (busy) State(core.View) core.Signal { return core.Signal{Claim: core.Claim{State: core.Working}} }

func TestTheListOfAgentsTellsOfAJobOnlyWhileThatIsOpen(t *testing.T) {
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "sessions"), 0o700); err != nil {
		t.Fatal(err)
	}
	v := viewer{pid: os.Getpid(), folder: folder, open: func(core.ProcessID) []core.Source { return []core.Source{busy{}} }}
	for _, step := range []struct {
		title     string
		unwatched bool
		want      core.State
	}{
		{"claude agents", false, core.None},
		{"fix tests", true, core.None},
		{"fix tests", false, core.Working},
		{"✳ fix tests", false, core.Working},
		{"claude agents", true, core.Idle},
	} {
		file := fmt.Appendf(nil, `{"pid":%d,"kind":"bg","jobId":"a1","name":"fix tests","unwatched":%t}`, os.Getpid(), step.unwatched)
		if err := os.WriteFile(sessionPath(os.Getpid(), folder), file, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := v.State(core.View{Title: step.title}).State; got != step.want {
			t.Errorf("%+v: got %q", step, got)
		}
	}
}
