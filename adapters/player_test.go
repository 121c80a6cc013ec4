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

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/plumbing/config"
)

// player feeds a recording to the real adapter and the real core, on a clock of its own.
type player struct {
	t       *testing.T
	agent   core.Agent
	events  recording
	hooks   bool
	home    string
	epoch   time.Time
	process core.Process
	session string // Claude Code's own, as against that of one it starts
	arbiter *state.Arbiter
	stream  func(string) (core.Report, bool)
	life    core.ProcessStatus

	pane, neighbour core.Pane
	ledger          alert.Ledger
	// What came of it, by time in milliseconds.
	shown  map[int64]core.Record
	sounds []int64
}

const stepMS = 50

func play(t *testing.T, agent core.Agent, events recording, hooks bool) *player {
	p := &player{t: t, agent: agent, events: events, hooks: hooks, home: t.TempDir(), epoch: events.epoch(), shown: map[int64]core.Record{}}
	p.process = core.Process{ProcessID: core.ProcessID{PID: 100, Start: 1}, Args: []string{agent.Name}}
	if file, seen := events.session(); file.Get("startedAt").Exists() {
		p.process.ProcessID = core.ProcessID{PID: int(file.Get("pid").Int()), Start: file.Get("procStart").Uint()}
		p.epoch = time.UnixMilli(file.Get("startedAt").Int() - seen + stepMS)
	}
	p.pane = core.Pane{ID: "%1", PID: 1, Dir: "/home/user/project"}
	p.arbiter = state.NewArbiter(agent, p.process, p.getenv(nil))
	if agent.Stream != nil {
		p.stream = agent.Stream(p.process)
	}
	for ms, next := int64(0), 0; next < len(events); ms += stepMS {
		for ; next < len(events) && events[next].ms <= ms; next++ {
			p.take(events[next])
		}
		p.beat(ms)
	}
	return p
}

func (p *player) now(ms int64) state.Moment {
	return state.Moment{Now: core.At(p.epoch.Add(time.Duration(ms) * time.Millisecond))}
}

func (p *player) getenv(more map[string]string) core.Getenv {
	return func(name string) string {
		if name == "HOME" {
			return p.home
		}
		return more[name]
	}
}

func (p *player) take(e event) {
	switch e.kind {
	case "title":
		p.pane.Title = e.Get("value").Str
	case "other":
		if e.Get("event.type").Str == "title" {
			p.neighbour = core.Pane{ID: "%2", Dir: p.pane.Dir, Title: e.Get("event.value").Str}
		}
	case "truth":
		if e.Get("state").Str == "gone" {
			p.life = core.Dead
		}
	case "file", "append":
		p.writeFile(e)
	case "hook":
		if report, ok := p.hook(e); ok && p.hooks && p.life == core.Running {
			report.Agent, report.At = p.agent.Name, p.now(e.ms).Now
			change, _ := state.Apply(p.pane, report, p.now(e.ms))
			p.pane.Record = change.After
		}
	}
}

func (p *player) writeFile(e event) {
	path := filepath.Join(p.home, strings.TrimPrefix(e.Get("path").Str, "/home/user"))
	text, mode := e.Get("text").Str, os.O_TRUNC
	if e.kind == "append" {
		text, mode = e.Get("line").Str+"\n", os.O_APPEND
	} else if file := gjson.Parse(text); int(file.Get("pid").Int()) == p.process.PID {
		p.session = file.Get("sessionId").Str
	}
	if text == "" {
		_ = os.Remove(path)
		return
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if e.Get("label").Str == "events" { // Copilot CLI's lock beside its log was not recorded
		_ = os.WriteFile(filepath.Join(filepath.Dir(path), "inuse.100.lock"), nil, 0o600)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		p.t.Fatal(err)
	}
	defer file.Close()
	_, err = file.WriteString(text)
	if err := errors.Join(err, os.Chtimes(path, time.Time{}, p.now(e.ms).Now.Time())); err != nil {
		p.t.Fatal(err)
	}
}

// hook stands in for the part of package hook that reads processes.
func (p *player) hook(e event) (core.Report, bool) {
	payload := e.Get("payload")
	if !p.registered(payload) {
		return core.Report{}, false
	}
	if p.stream != nil {
		report, ok := p.stream(payload.Raw)
		report.Owner = p.process.ProcessID
		return report, ok
	}
	caller, env := p.process, map[string]string{}
	if id := payload.Get("session_id").Str; p.session != "" && id != p.session && payload.Get("source").Str != "clear" {
		caller.PID++
		env["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli"
	}
	env["CLAUDE_PID"] = strconv.Itoa(caller.PID)
	if e.Get("parent").Str == "daemon" {
		caller.Args = []string{"codex", "app-server"}
	}
	report, ok := p.agent.Hook(core.Call{
		Payload: payload.Raw, Getenv: p.getenv(env),
		Ancestors: func() []core.Process { return []core.Process{caller} },
		Peers:     func() []core.Pane { return []core.Pane{p.pane, p.neighbour} },
	})
	report.Owner = caller.ProcessID
	report.Usage.Transcript = strings.Replace(report.Usage.Transcript, "/home/user", p.home, 1)
	return report, ok && (report.Pane == "" || report.Pane == p.pane.ID)
}

func (p *player) beat(ms int64) {
	now := p.now(ms)
	seen := state.Observation{ProcessStatus: p.life, Agent: p.agent.Name, Process: p.process.ProcessID}
	if p.life == core.Running {
		seen.Evidence = p.arbiter.Look(p.pane, now.Now, func() core.Screen {
			text := p.events.screenAt(ms)
			return core.Screen{Title: p.pane.Title, Text: text, Unwrapped: text}
		})
	}
	p.decide(ms, seen)
}

func (p *player) decide(ms int64, seen state.Observation) {
	now := p.now(ms)
	p.pane.Record = state.Reconcile(p.pane, seen, now).After
	plan := alert.Decide(alert.Situation{
		Panes: []core.Pane{p.pane}, Ledger: p.ledger, Contradicted: map[string]bool{p.pane.ID: seen.Settling || state.Contradicts(p.pane.Record, seen.Signal)},
	}, config.Default().Alerts, now.Now)
	if p.ledger = plan.Ledger; len(plan.Alert.Panes) > 0 {
		p.sounds = append(p.sounds, ms)
	}
	p.shown[ms] = p.pane.Record
}

// registered reports whether an install has the agent call our hook with a payload.
func (p *player) registered(payload gjson.Result) bool {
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
