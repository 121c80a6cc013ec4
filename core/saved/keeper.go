package saved

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/errlog"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/core/store"
	"tmux-agent-state/tmux"
)

// exitGrace is how long the server must outlive an agent for the exit to be clean. A shutdown may end the agents first.
const exitGrace = 2 * time.Second

// Keeper keeps the files of one server's agents. It touches the disk only when something in them changes.
type Keeper struct {
	// Kinds are the agents that are known.
	Kinds  core.Registry
	server Server
	kept   map[core.ProcessID]*kept
	looked bool
}

type kept struct {
	Agent
	// left is when the agent was found to have gone.
	left time.Time
}

// Keep brings the files in line with all the server's panes.
func (k *Keeper) Keep(snapshot store.Snapshot, tasks bool) {
	stored := sync.OnceValue(all) // many agents may be new at once, and the heartbeat waits for this
	if k.kept == nil {
		k.server, k.kept = Identify(snapshot.Server), map[core.ProcessID]*kept{}
		for _, agent := range stored() {
			if agent.Server == k.server && !agent.Crashed && agent.Reopened == 0 {
				k.kept[agent.Process] = &kept{Agent: agent}
			}
		}
	}
	present := map[core.ProcessID]bool{}
	for _, pane := range snapshot.Panes {
		kind := k.Kinds.Of(pane)
		if kind.Restore.Resume != "" && pane.Owner.PID != 0 && pane.Source != core.FromScript && !pane.Headless {
			present[pane.Owner] = true
			k.keep(pane, kind, tasks, stored)
		}
	}
	for process, agent := range k.kept {
		switch pane, _ := snapshot.Pane(agent.Pane); {
		case present[process]:
			agent.left = time.Time{}
		case pane.Crashed():
			agent.Crashed = true
			logged(agent.Write())
			delete(k.kept, process)
		case agent.left.IsZero():
			agent.left = time.Now()
		}
	}
}

func (k *Keeper) keep(pane core.Pane, kind core.Agent, tasks bool, stored func() []Agent) {
	old := k.kept[pane.Owner]
	if old == nil {
		if old = k.meet(pane, kind, stored); old == nil {
			return
		}
		k.kept[pane.Owner] = old
	}
	agent, conversation := old.Agent, pane.Conversation
	if conversation.ID != "" && conversation.ID != agent.SessionID {
		agent.SessionID, agent.Prompted, agent.Task = conversation.ID, false, ""
	}
	agent.Prompted = agent.Prompted || conversation.Task() != "" || agent.SessionID == "" && pane.Turn > 0
	if conversation.Task() != "" {
		agent.Task = conversation.Task()
	}
	if !tasks {
		agent.Task = ""
	}
	if agent.Window = pane.Window; pane.AutoNamed {
		agent.Window = ""
	}
	agent.Pane, agent.Session, agent.WindowIndex, agent.PaneIndex = pane.ID, pane.Session, pane.WindowIndex, pane.Index
	stopped := pane.AutoState.Hold == core.HoldInterrupted || pane.AutoState.Hold == core.HoldStopped // a restart is no reason to go on
	agent.Label, agent.Muted, agent.Auto = pane.Label, pane.Muted, pane.Auto && !stopped
	if reflect.DeepEqual(agent, old.Agent) || !logged(agent.Write()) {
		return
	}
	if agent.SessionID != old.SessionID || old.Pane == "" {
		for _, other := range stored() {
			cameBack := k.reopenedIn(pane, other) && (!other.Prompted || other.SessionID == agent.SessionID)
			if other.Key != agent.Key && (cameBack || agent.sameConversation(other) && !other.Runs()) {
				_ = other.Forget()
			}
		}
	}
	old.Agent = agent
}

func (k *Keeper) reopenedIn(pane core.Pane, agent Agent) bool {
	return agent.Reopened != 0 && agent.Server == k.server && agent.Pane == pane.ID && agent.Agent == pane.Agent
}

// meet reads how a pane's agent was started. It returns nil if the process has gone, or if a restore would let it out of a sandbox.
func (k *Keeper) meet(pane core.Pane, kind core.Agent, stored func() []Agent) *kept {
	chain := proc.Ancestors(pane.Owner.PID)
	if len(chain) == 0 || chain[0].ProcessID != pane.Owner || proc.Sandboxed(pane.Owner.PID) {
		return nil
	}
	for len(chain) > 1 && chain[1].Group == chain[0].Group && kind.Runs(chain[1]) { // its launcher is what the person ran
		chain = chain[1:]
	}
	agent := Agent{
		Key: fmt.Sprintf("%016x.json", rand.Uint64()), Agent: pane.Agent, Dir: cmp.Or(pane.Dir, pane.Conversation.Dir), Server: k.server, Process: pane.Owner,
		SessionID: kind.Restore.SessionIn(chain[0].Args), Flags: kind.Restore.Kept(chain[0].Command()[1:]),
	}
	agent.Program = program(chain[0], kind, agent.Dir)
	if running, _ := filepath.EvalSymlinks(proc.Executable(chain[0].PID)); filepath.Base(running) == "node" {
		agent.NodeDir = filepath.Dir(running)
	}
	agent.Prompted = agent.SessionID != ""
	for _, name := range kind.Restore.Variables {
		if value := proc.Env(chain[0].PID)(name); value != "" {
			agent.Variables = append(agent.Variables, name+"="+value)
		}
	}
	others := stored()
	if i := slices.IndexFunc(others, func(other Agent) bool { return k.reopenedIn(pane, other) }); i >= 0 && others[i].Prompted &&
		(others[i].SessionID == pane.Conversation.ID || others[i].SessionID == agent.SessionID) {
		agent.SessionID, agent.Prompted, agent.Task = others[i].SessionID, true, others[i].Task
	}
	return &kept{Agent: agent}
}

// program returns the path of what was started, or "". A login shell may have another PATH than the one that started it.
func program(process core.Process, kind core.Agent, dir string) string {
	candidates := []string{process.Path()}
	if !kind.Runs(process) || !strings.Contains(process.Path(), "/") { // a program may put any text in place of its arguments
		candidates = nil
		for _, folder := range filepath.SplitList(proc.Env(process.PID)("PATH")) {
			candidates = append(candidates, filepath.Join(folder, kind.Name))
		}
	}
	for _, path := range candidates {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if _, err := exec.LookPath(path); err == nil {
			return path
		}
	}
	return ""
}

// Sweep forgets the agents that have left cleanly. Call it only while the server runs.
func (k *Keeper) Sweep() {
	for process, agent := range k.kept {
		if !agent.left.IsZero() && time.Since(agent.left) >= exitGrace {
			_ = agent.Forget()
			delete(k.kept, process)
		}
	}
}

// Pending reports whether a later Sweep has something to do.
func (k *Keeper) Pending() bool {
	for _, agent := range k.kept {
		if !agent.left.IsZero() {
			return true
		}
	}
	return false
}

// Announce returns the commands that tell of the agents of an earlier server: once, and when someone is there to read it.
func (k *Keeper) Announce(snapshot store.Snapshot) [][]tmux.Command {
	if k.looked || snapshot.Announced || len(snapshot.Clients) == 0 {
		return nil
	}
	k.looked = true
	server := Identify(snapshot.Server)
	lost := slices.DeleteFunc(Ended(server.Socket, k.Kinds), func(agent Agent) bool { return agent.Server == server })
	if len(lost) == 0 {
		return nil
	}
	text := fmt.Sprint(len(lost), " agents were lost: agent-state restore reopens them")
	if len(lost) == 1 {
		text = "An agent was lost: agent-state restore reopens it"
	}
	return [][]tmux.Command{{tmux.SetGlobal(store.AnnouncedOption, "1")}, snapshot.ShowAll(snapshot.Clients, text)}
}

func logged(err error) (ok bool) {
	if err != nil {
		errlog.Error("agent-heartbeat", fmt.Errorf("keep an agent for restore: %w", err))
	}
	return err == nil
}
