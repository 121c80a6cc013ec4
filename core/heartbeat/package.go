package heartbeat

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// packageSettle is the time that a package manager gets to put all its files in place.
const packageSettle = time.Second

// packageWatch notices that the heartbeat's package was upgraded or removed, of which no installer of ours tells it.
type packageWatch struct {
	// bin is where the server finds our programs, or "" if they are no package's.
	bin     string
	program os.FileInfo
	differs time.Time
}

func watchPackage(server tmux.Server) packageWatch {
	if _, packaged := paths.Package(); !packaged {
		return packageWatch{}
	}
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	home, _ := server.Option(ctx, "@agent_home")
	program, err := os.Stat(home + "/bin/agent-heartbeat")
	if home == "" || err != nil {
		return packageWatch{}
	}
	return packageWatch{bin: home + "/bin", program: program}
}

// checkPackage has an upgraded package replace this heartbeat. Once the package is gone, it returns errExit.
func (s *realSystem) checkPackage() error {
	w := &s.packageWatch
	if w.bin == "" {
		return nil
	}
	program, err := os.Stat(filepath.Join(w.bin, "agent-heartbeat"))
	switch {
	case os.SameFile(program, w.program):
		w.differs = time.Time{}
	case w.differs.IsZero():
		w.differs = time.Now()
	case time.Since(w.differs) < packageSettle:
	case errors.Is(err, os.ErrNotExist):
		s.clearDots()
		return errExit
	case err == nil:
		w.program = program
		if err := proc.Detach(s.server.Environ(), filepath.Join(w.bin, "agent-state"), "install", "--reload"); err != nil {
			s.Log(err)
		}
	}
	return nil
}

// clearDots forgets every agent, since nothing is left to keep its dot true.
func (s *realSystem) clearDots() {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	s.outside = nil
	_, _ = s.Update(ctx, func(snapshot store.Snapshot) (edit store.Edit) {
		for _, pane := range snapshot.Panes {
			if pane.Record != (core.Record{}) {
				edit.Changes = append(edit.Changes, core.Change{Before: pane})
			}
		}
		return edit
	})
}
