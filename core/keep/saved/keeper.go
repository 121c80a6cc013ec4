package saved

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// typingTime is how long before an agent's end its pane must have had keys, for the person to have quit it.
// Linux notes a terminal's input only once in eight seconds.
const typingTime = 12 * time.Second

// Keeper keeps the files of one server's agents. It touches the disk only when something in them changes.
type Keeper struct {
	// Kinds are the agents that are known.
	Kinds  core.Registry
	server Server
	// kept holds the agents that run, and those whose Reason is still open or not yet written.
	kept   map[core.ProcessID]*kept
	looked bool
}

type kept struct {
	Agent
	// written is what the file holds, and failing says that the last write did not work.
	written Agent
	failing bool
	// pane is as it was last seen with the agent in it. It is zero until this Keeper has read the launch.
	pane core.Pane
	// quit means that the agent has said that the person ended it.
	quit bool
}

// Keep brings the files in line with all the server's panes. It returns commands for the server to run.
func (k *Keeper) Keep(snapshot store.Snapshot, tasks bool) (commands []tmux.Command) {
	stored := sync.OnceValue(all) // many agents may be new at once, and the heartbeat waits for this
	if k.kept == nil {
		k.server, k.kept = Identify(snapshot.Server), map[core.ProcessID]*kept{}
		Tidy(k.server)
		for _, agent := range stored() {
			if agent.Server == k.server && agent.Reason == "" {
				k.kept[agent.Process] = &kept{Agent: agent, written: agent}
			}
		}
	}
	present := map[core.ProcessID]bool{}
	for _, pane := range snapshot.Panes {
		kind := k.Kinds.Of(pane)
		if kind.Restore.Resume != "" && pane.Owner.PID != 0 && pane.Reporter != core.FromScript && !pane.Headless {
			present[pane.Owner] = true
			k.follow(pane, kind, tasks, stored)
		}
	}
	now := core.At(time.Now())
	for process, agent := range k.kept {
		pane, open := snapshot.Pane(agent.Pane)
		switch {
		case present[process] || agent.Reason != "":
		case pane.Crashed() && agent.Ended == 0:
			agent.Ended, agent.Reason = now, Crashed
		case agent.quit, open && agent.Ended == 0 && agent.typedInto(now):
			agent.Ended, agent.Reason = now, Closed
		case agent.Ended == 0:
			agent.Ended = now
			commands = []tmux.Command{wakeAfter(shutdownTime + time.Second)}
		case !agent.Ended.Within(shutdownTime, now) && !agent.Runs():
			agent.Reason = Closed
		}
	}
	k.Save()
	return commands
}

// wakeAfter has the server start a heartbeat later, so that none need stay only to see whether the server does.
func wakeAfter(delay time.Duration) tmux.Command {
	return tmux.Command{"run-shell", "-b", "-d", fmt.Sprint(int(delay.Seconds())), "#{q:@agent_home}/bin/agent-heartbeat >/dev/null 2>&1 || true"}
}

// typedInto reports whether an idle agent had keys just before it ended, which is how a person quits one.
func (a *kept) typedInto(now core.UnixMicro) bool {
	typed := proc.LastInput(a.pane.TTY)
	return a.pane.State() == core.Idle && typed > a.pane.Changed && typed.Within(typingTime, now)
}

// Quit notes that an agent has said that the person ended it.
func (k *Keeper) Quit(process core.ProcessID) {
	if agent := k.kept[process]; agent != nil {
		agent.quit = true
	}
}

// follow brings a running agent up to date with its pane.
func (k *Keeper) follow(pane core.Pane, kind core.Agent, tasks bool, stored func() []Agent) {
	agent := k.kept[pane.Owner]
	if agent == nil {
		agent = &kept{Agent: Agent{Key: fmt.Sprintf("%016x.json", rand.Uint64()), Agent: pane.Agent, Server: k.server, Process: pane.Owner}}
	}
	if agent.pane.ID == "" || agent.pane.Conversation.Args != pane.Conversation.Args {
		if !k.readLaunch(agent, pane, kind, stored) {
			return
		}
	}
	k.kept[pane.Owner], agent.pane = agent, pane
	conversation := pane.Conversation
	if conversation.ID != "" && conversation.ID != agent.SessionID {
		agent.Prompted = agent.Prompted && agent.SessionID == "" // the first id is that of the conversation it was started on
		agent.SessionID, agent.Task = conversation.ID, ""
	}
	if conversation.Left {
		agent.SessionID, agent.Task, agent.Prompted = "", "", false
	}
	agent.Prompted = agent.Prompted || conversation.Task() != "" || agent.SessionID == "" && pane.Turn > 0 && !conversation.Left
	if conversation.Task() != "" {
		agent.Task = conversation.Task()
	}
	if !tasks {
		agent.Task = ""
	}
	agent.Transcript = pane.Usage.Transcript
	agent.Window = pane.Window
	if pane.AutoNamed {
		agent.Window = ""
	}
	agent.Session, agent.WindowID, agent.WindowIndex = pane.Session, pane.WindowID, pane.WindowIndex
	agent.Pane, agent.PaneIndex = pane.ID, pane.Index
	agent.Label, agent.Muted, agent.Auto = pane.Label, pane.Muted, pane.Auto
	agent.Ended, agent.Reason = 0, "" // another process may have had the pane for a while
	if agent.SessionID != agent.written.SessionID || agent.written.Key == "" {
		k.replaceEarlier(agent, stored)
	}
}

// readLaunch notes how a pane's agent was started. It returns false if the process has gone, or is not one to keep.
func (k *Keeper) readLaunch(agent *kept, pane core.Pane, kind core.Agent, stored func() []Agent) bool {
	job := readJob(pane.Owner, k.server.Process.PID)
	if job == nil || kind.SpawnFlag != "" && slices.Contains(job[0].Args, kind.SpawnFlag) {
		return false
	}
	var args core.Arguments
	agent.Launch, args = job.readLaunch(kind, pane, k.server.Process.PID, agent.Key)
	if agent.SessionID != "" {
		return true
	}
	agent.SessionID, agent.Prompted = kind.Restore.SessionIn(job[job.started(kind)].Args), args.Continues
	for _, earlier := range stored() {
		if k.cameBack(earlier, pane.ID) && earlier.Prompted && (earlier.SessionID == pane.Conversation.ID || earlier.SessionID == agent.SessionID) {
			agent.SessionID, agent.Prompted, agent.Task = earlier.SessionID, true, earlier.Task
		}
	}
	return true
}

func (k *Keeper) cameBack(earlier Agent, pane string) bool {
	return earlier.Reopening.Server == k.server && earlier.Reopening.Pane == pane && earlier.Reopened()
}

// replaceEarlier forgets the ended agents that this one carries on, once it is on the disk itself.
func (k *Keeper) replaceEarlier(agent *kept, stored func() []Agent) {
	if !agent.save() {
		return
	}
	for _, other := range stored() {
		samePane := k.cameBack(other, agent.Pane) || other.Server == k.server && other.Pane == agent.Pane
		carriedOn := samePane && !other.Prompted || agent.sameConversation(other) && (samePane || !other.Runs())
		if other.Key != agent.Key && carriedOn {
			delete(k.kept, other.Process)
			_ = other.remove()
		}
	}
}

// Save writes what has changed, and what an earlier call could not.
func (k *Keeper) Save() {
	for process, agent := range k.kept {
		if agent.save() && agent.Reason != "" && !agent.Runs() {
			delete(k.kept, process)
		}
	}
}

// Retry is Save for when no pane has been read.
func (k *Keeper) Retry() {
	if k.Pending() {
		k.Save()
	}
}

// Pending reports whether something could not be written yet.
func (k *Keeper) Pending() bool {
	for _, agent := range k.kept {
		if agent.failing {
			return true
		}
	}
	return false
}

// ServerEnded notes the time at which the agents that were still running were lost.
func (k *Keeper) ServerEnded() {
	k.Save()
	Tidy(Server{})
}

func (a *kept) save() bool {
	if reflect.DeepEqual(a.Agent, a.written) {
		return true
	}
	if a.Ended != 0 && a.written.Ended != 0 { // restore may have had the file since
		stored, err := Read(a.Key)
		if err != nil || stored.Reason != "" {
			a.Reason, a.failing = Closed, false
			a.written = a.Agent
			return true
		}
	}
	err := a.Write()
	if err == nil {
		a.written = a.Agent
	} else if !a.failing {
		errlog.Error("agent-heartbeat", fmt.Errorf("keep an agent for restore: %w", err))
	}
	a.failing = err != nil
	return err == nil
}

// Announce returns the commands that tell of the agents of an earlier server: once, and when someone is there to read it.
func (k *Keeper) Announce(snapshot store.Snapshot) [][]tmux.Command {
	if k.looked || snapshot.Announced || len(snapshot.Clients) == 0 {
		return nil
	}
	k.looked = true
	server := Identify(snapshot.Server)
	lost := slices.DeleteFunc(Due(Ended(server)), func(agent Agent) bool { return agent.Server == server })
	if len(lost) == 0 {
		return nil
	}
	text := fmt.Sprint(len(lost), " agents were lost: agent-state restore reopens them")
	if len(lost) == 1 {
		text = "An agent was lost: agent-state restore reopens it"
	}
	return [][]tmux.Command{{tmux.SetGlobal(store.AnnouncedOption, "1")}, snapshot.ShowAll(snapshot.Clients, text)}
}
