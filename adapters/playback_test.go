package adapters_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/heartbeat/sim"
	"tmux-agent-state/core/plumbing/stream"
)

// played is what the real heartbeat made of a recording. Its times are in milliseconds.
type played struct {
	events recording
	// shown has each record that the pane got, in order.
	shown  []shownFrom
	sounds []int64
	// pane is as it was at the end.
	pane core.Pane
}

type shownFrom struct {
	ms int64
	core.Record
}

func (p played) at(ms int64) (record core.Record) {
	for _, shown := range p.shown {
		if shown.ms <= ms {
			record = shown.Record
		}
	}
	return record
}

// simulate has act do each event at its time, in a pane of a simulation.
func simulate(t *testing.T, events recording, act func(*sim.World, *sim.Pane) func(event)) played {
	result := played{events: events}
	setup := sim.Setup{Agents: shipped, Start: events.epoch(), Latency: 5 * time.Millisecond}
	if slices.ContainsFunc(events, func(e event) bool { return e.kind == "file" || e.kind == "append" }) {
		setup.Home = t.TempDir()
	} else {
		setup.Home = "/nonexistent"
	}
	sim.Run(t, setup, func(t *testing.T, world *sim.World) {
		pane := world.Open()
		do := act(world, pane)
		for _, e := range events.withScreensAtTheirTruths() {
			world.Pass(time.Until(setup.Start.Add(time.Duration(e.ms) * time.Millisecond)))
			do(e)
		}
		trace := world.Trace()
		for _, change := range trace.Stored {
			result.shown = append(result.shown, shownFrom{change.At.Milliseconds(), change.Value.After})
		}
		for _, job := range trace.Alerts {
			if job.Value.Kind.Sounds() { // a recording's truth says nothing of that
				result.sounds = append(result.sounds, job.At.Milliseconds())
			}
		}
		result.pane = pane.Read()
		for _, err := range trace.Log {
			t.Error(err)
		}
	})
	return result
}

// play acts a recording out on this machine, with or without its hooks.
func play(t *testing.T, agent core.Agent, events recording, hooks bool) played {
	return simulate(t, events, func(world *sim.World, pane *sim.Pane) func(event) {
		p := &playback{t: t, world: world, pane: pane, agent: agent, hooks: hooks}
		p.process = core.Process{ProcessID: core.ProcessID{PID: 100, Start: 1}, Args: []string{agent.Name}}
		if file, _ := events.session(); file.Get("startedAt").Exists() {
			p.process.ProcessID = core.ProcessID{PID: int(file.Get("pid").Int()), Start: file.Get("procStart").Uint()}
		}
		p.start()
		return p.do
	})
}

// playback is the agent of a recording.
type playback struct {
	t       *testing.T
	world   *sim.World
	pane    *sim.Pane
	agent   core.Agent
	hooks   bool
	process core.Process
	stream  func(string) (core.Report, bool)

	session   string // Claude Code's own, as against that of one it starts
	neighbour core.Pane
	gone      bool
}

func (p *playback) start() {
	if p.agent.Stream != nil {
		p.stream = p.agent.Stream(p.process)
	}
	p.gone = false
	p.pane.Start(p.process.ProcessID, p.process.Args...)
}

func (p *playback) do(e event) {
	switch e.kind {
	case "keys":
		if p.gone && strings.HasPrefix(e.Get("keys.0").Str, p.agent.Name+" ") { // the person starts it again
			p.process.PID++
			p.start()
		}
	case "title":
		p.pane.SetTitle(e.Get("value").Str)
	case "screen":
		p.pane.Draw(e.Get("text").Str)
	case "other":
		if e.Get("event.type").Str == "title" {
			p.neighbour = core.Pane{ID: "%2", Dir: sim.Dir, Title: e.Get("event.value").Str}
		}
	case "truth":
		if e.Get("state").Str == "gone" && !p.gone {
			p.gone = true
			p.pane.Exit()
		}
	case "file", "append":
		p.writeFile(e)
	case "hook":
		if p.hooks && !p.gone && p.registered(e.Get("payload")) {
			p.runHook(e)
		}
	}
}

// local returns where a file of the recording is in the simulation.
func (p *playback) local(path string) string {
	return strings.Replace(path, "/home/user", p.world.Getenv("HOME"), 1)
}

func (p *playback) writeFile(e event) {
	path := filepath.Join(p.world.Getenv("HOME"), strings.TrimPrefix(e.Get("path").Str, "/home/user"))
	text, mode := e.Get("text").Str, os.O_TRUNC
	if e.kind == "append" {
		text, mode = e.Get("line").Str+"\n", os.O_APPEND
	} else if file := gjson.Parse(text); int(file.Get("pid").Int()) == p.process.PID {
		p.session = file.Get("sessionId").Str
	}
	if text == "" {
		_ = os.Remove(path)
		p.world.FileChanged(path, fsnotify.Remove)
		return
	}
	how := fsnotify.Write
	if _, err := os.Stat(path); err != nil {
		how = fsnotify.Create
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if how == fsnotify.Create && e.Get("label").Str == "events" { // Copilot CLI's lock beside its log was not recorded
		_ = os.WriteFile(filepath.Join(filepath.Dir(path), "inuse.100.lock"), nil, 0o600)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		p.t.Fatal(err)
	}
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close(), os.Chtimes(path, time.Time{}, time.Now())); err != nil {
		p.t.Fatal(err)
	}
	p.world.FileChanged(path, how)
}

// runHook stands in for the part of package hook that reads processes.
func (p *playback) runHook(e event) {
	payload := e.Get("payload")
	if p.stream != nil {
		if report, ok := p.stream(payload.Raw); ok {
			report.Agent, report.Owner = p.agent.Name, p.process.ProcessID
			p.pane.Report(report)
		}
		return
	}
	caller, env := p.process, map[string]string{"HOME": p.world.Getenv("HOME")}
	if id := payload.Get("session_id").Str; p.session != "" && id != p.session && payload.Get("source").Str != "clear" {
		caller.PID++
		env["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli"
	}
	env["CLAUDE_PID"] = strconv.Itoa(caller.PID)
	if e.Get("parent").Str == "daemon" {
		caller.Args = []string{"codex", "app-server"}
	}
	own, askedForPeers := p.pane.Read(), false
	report, ok := p.agent.Hook(core.Call{
		Payload:   payload.Raw,
		Getenv:    func(name string) string { return env[name] },
		Ancestors: func() []core.Process { return []core.Process{caller} },
		Peers: func() []core.Pane {
			askedForPeers = true
			return []core.Pane{own, p.neighbour}
		},
	})
	switch {
	case ok && (report.Pane == "" || report.Pane == own.ID):
		report.Agent, report.Owner = p.agent.Name, caller.ProcessID
		report.Usage.Transcript = p.local(report.Usage.Transcript)
		p.pane.Report(report)
	case askedForPeers:
		p.world.Call(stream.Call{Kind: stream.Discover, Agent: p.agent.Name})
	}
}

// registered reports whether an install has the agent call our hook with a payload.
func (p *playback) registered(payload gjson.Result) bool {
	if pane := payload.Get("pane"); p.stream != nil && pane.Exists() && pane.Str != "%1" { // another pane's plugin got it
		return false
	}
	if p.stream != nil && (payload.Get("route").Exists() || payload.Get("event.data").Exists()) { // opencode 2's reader picks its own
		return true
	}
	if p.stream != nil { // the plugin names the events that it passes on
		name := cmp.Or(payload.Get("event.type").Str, payload.Get("hook").Str)
		if pattern := regexp.MustCompile(`EVENTS = /(.*)/`).FindStringSubmatch(p.agent.Setup.Plugin); pattern != nil {
			endOfText := payload.Get("event.properties.part.type").Str == "text" && payload.Get("event.properties.part.time.end").Exists()
			return endOfText || name == "init" || strings.HasPrefix(name, "chat.") || regexp.MustCompile(pattern[1]).MatchString(name)
		}
		return slices.Contains(strings.Fields(strings.Split(strings.Split(p.agent.Setup.Plugin, "EVENTS = `")[1], "`")[0]), name)
	}
	return slices.ContainsFunc(p.agent.Setup.Events, func(event core.Event) bool {
		matches, _ := regexp.MatchString("^(?:"+cmp.Or(event.Matcher, ".*")+")$", payload.Get("tool_name").Str)
		return event.Name == payload.Get("hook_event_name").Str && matches
	})
}
