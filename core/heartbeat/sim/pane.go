package sim

import (
	"slices"
	"strconv"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/report"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/observe/watch"
	"tmux-agent-state/core/plumbing/stream"
)

// Dir is the folder of every pane.
const Dir = "/home/user/project"

// firstPID is higher than any real pid, because an agent's sources ask the real system whether it runs in a sandbox.
const firstPID = 1 << 23

// Pane is a pane, with a shell in it.
type Pane struct {
	world *World
	row   core.Pane
	text  string
	// processes are the shell and what runs in it, each the parent of the next.
	processes []core.Process
	written   uint64
	// class is @agent_class.
	class string
}

// Open adds a pane, in a window of its own.
func (w *World) Open() *Pane {
	pane := &Pane{world: w}
	w.locked(func() {
		w.opened++
		number, pid := strconv.Itoa(w.opened), firstPID+100*w.opened
		pane.row = core.Pane{ID: "%" + number, WindowID: "@" + number, TTY: "tty" + number, PID: pid, Dir: Dir}
		pane.processes = []core.Process{{ProcessID: core.ProcessID{PID: pid, Start: 1}, Terminal: true, Args: []string{"sh"}}}
		w.panes = append(w.panes, pane)
	})
	w.Call(stream.Call{Kind: stream.Discover})
	return pane
}

// Close removes the pane, and all that runs in it.
func (p *Pane) Close() {
	w := p.world
	w.locked(func() { w.panes = slices.DeleteFunc(w.panes, func(other *Pane) bool { return other == p }) })
	w.Call(stream.Call{Kind: stream.Discover})
}

// Read returns the pane as tmux has it.
func (p *Pane) Read() core.Pane {
	p.world.mutex.Lock()
	defer p.world.mutex.Unlock()
	return p.read()
}

func (p *Pane) read() core.Pane {
	row := p.row
	if row.Remote() {
		row.Dir = ""
	}
	return row
}

// Start runs a program below the last one, and returns its id. With a zero id it picks one.
// The window takes the program's name, which wakes the heartbeat.
func (p *Pane) Start(id core.ProcessID, args ...string) core.ProcessID {
	p.world.locked(func() {
		parent := p.processes[len(p.processes)-1].PID
		if id.PID == 0 {
			id = core.ProcessID{PID: parent + 1, Start: uint64(time.Now().UnixMicro())}
		}
		p.processes = append(p.processes, core.Process{ProcessID: id, Parent: parent, Group: id.PID, Terminal: true, Args: args})
	})
	p.world.Call(stream.Call{Kind: stream.Discover})
	return id
}

// Suspend stops or continues the last program. Nothing announces that.
func (p *Pane) Suspend(stopped bool) {
	p.world.locked(func() { p.processes[len(p.processes)-1].Stopped = stopped })
}

// Exit ends the last program.
func (p *Pane) Exit() {
	var pid int
	p.world.locked(func() {
		last := len(p.processes) - 1
		pid, p.processes = p.processes[last].PID, p.processes[:last]
	})
	p.world.notify(func(m *machine) bool { return m.exits[pid] }, func(listener watch.Listener) { listener.Exited(pid) })
}

// SetWatched has the person come to the pane, or leave it.
func (p *Pane) SetWatched(watched bool) {
	p.world.locked(func() { p.row.Watched = watched })
	p.world.Call(stream.Call{Kind: stream.Discover})
}

// Draw replaces the screen. Nothing announces that.
func (p *Pane) Draw(text string) {
	p.world.locked(func() {
		p.text = text
		p.written += uint64(len(text)) + 1
	})
}

// SetTitle wakes the heartbeat if the title's class changes, as the hook pane-title-changed of agents.conf does.
func (p *Pane) SetTitle(title string) {
	var call stream.Call
	p.world.locked(func() {
		class := p.world.titleClass(title, p.row.State())
		switch {
		case title == p.row.Title || class == p.class:
		case p.row.State() == core.None:
			p.class, call.Kind = class, stream.Discover
		default:
			p.class, call.Kind = class, stream.Reread
		}
		p.row.Title = title
		p.written += uint64(len(title)) + 1
	})
	if call.Kind != stream.EnsureRunning {
		p.world.Call(call)
	}
}

// titleClass is @agent_class_due.
func (w *World) titleClass(title string, shown core.State) string {
	class := "spinner"
	if !spinner.Match(title) {
		class = strconv.Itoa(slices.IndexFunc(w.titles, func(pattern core.Pattern) bool { return pattern.Match(title) }))
	}
	if shown == core.Idle {
		class += " " + title
	}
	return class
}

var spinner = core.NewPattern(`^[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏] `)

func titlePatterns(agents core.Registry) (patterns []core.Pattern) {
	for _, agent := range agents {
		for _, pattern := range agent.Titles {
			patterns = append(patterns, core.NewPattern(pattern))
		}
	}
	return patterns
}

// Report is agent-report, for a report that is made now.
func (p *Pane) Report(made core.Report) { p.world.Call(p.Commit(made)) }

// Commit is Report up to its call of the heartbeat, which it returns.
func (p *Pane) Commit(made core.Report) stream.Call {
	w := p.world
	w.mutex.Lock()
	defer w.mutex.Unlock()
	now := report.Now(w.settings)
	made.At = now.Now
	call := stream.Call{Kind: stream.Committed}
	if change, refusal := state.Apply(p.read(), made, now); refusal == nil && change.Dirty() {
		change, _ = w.write(change)
		call.Changes = []core.Change{change}
	}
	return call
}
