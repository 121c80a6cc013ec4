package adapters_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

var shipped = adapters.Load(config.Default())

// adapterOf returns a recording's agent. The folder of a later major version has its number after the agent's name.
func adapterOf(recording string) core.Agent {
	return shipped.Find(strings.TrimRight(filepath.Dir(recording), "0123456789"))
}

// expectation is what a recording must show beyond its truth. testdata/README.md has the keys.
type expectation struct {
	Message, Dialog string
	Usage           *core.Usage
	End             *ending
	OddDialog       string            `toml:"odd_dialog"`
	OddRemote       string            `toml:"odd_remote"`
	SilentEnd       map[string]string `toml:"silent_end"`
	ExtraSound      map[string]string `toml:"extra_sound"`
}

// recordings returns the expectation of every recording, by its name. Each tried agent with hooks must have recordings.
func recordings(t testing.TB) map[string]expectation {
	all := map[string]expectation{}
	for _, agent := range shipped {
		paths, _ := filepath.Glob("../testdata/" + agent.Name + "/*.jsonl")
		if len(paths) == 0 && agent.Hookable() && !agent.Untested {
			t.Fatalf("no recordings of %s", agent.Name)
		}
		later, _ := filepath.Glob("../testdata/" + agent.Name + "[0-9]")
		for _, folder := range append(later, "../testdata/"+agent.Name) {
			maps.Copy(all, recordingsIn(t, folder))
		}
	}
	return all
}

func recordingsIn(t testing.TB, folder string) map[string]expectation {
	var expected map[string]expectation
	text, _ := os.ReadFile(folder + "/expect.toml")
	if err := toml.NewDecoder(strings.NewReader(string(text))).DisallowUnknownFields().Decode(&expected); err != nil {
		t.Fatalf("%s: %v", folder, err)
	}
	all := map[string]expectation{}
	paths, _ := filepath.Glob(folder + "/*.jsonl")
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".jsonl")
		all[filepath.Base(folder)+"/"+name] = expected[name]
		delete(expected, name)
	}
	if len(expected) > 0 {
		t.Fatalf("%s has no recordings for %v", folder, expected)
	}
	return all
}

// event is a line of a recording; testdata/README.md has the format.
type event struct {
	ms   int64
	kind string
	gjson.Result
}

type recording []event

// load reads a recording by its name, such as "claude/approve".
func load(t testing.TB, name string) recording {
	text, err := os.ReadFile("../testdata/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var events recording
	for line := range strings.Lines(string(text)) {
		parsed := gjson.Parse(line)
		events = append(events, event{parsed.Get("t").Int(), parsed.Get("type").Str, parsed})
	}
	return events
}

// span is a stretch of time in one true state. An agent that is gone has state None.
type span struct {
	from, to int64
	state    core.State
}

func (r recording) truth() []span {
	var spans []span
	for _, e := range r {
		state := core.ParseState(e.Get("state").Str)
		if e.kind != "truth" || len(spans) > 0 && spans[len(spans)-1].state == state {
			continue
		}
		if len(spans) > 0 {
			spans[len(spans)-1].to = e.ms
		}
		spans = append(spans, span{e.ms, r[len(r)-1].ms, state})
	}
	return spans
}

// withScreensAtTheirTruths moves the screen that was kept for each truth back to the time of that truth, and no further.
// The truth was read off the screen, so the agent had drawn that state by then. Any later screen stays at its own time.
func (r recording) withScreensAtTheirTruths() recording {
	var events recording
	told, awaited := false, int64(-1)
	for _, e := range r {
		switch {
		case e.kind == "truth":
			told, awaited = true, e.ms
		case e.kind == "screen" && !told: // no truth says what is to come of it
			continue
		case e.kind == "screen" && awaited >= 0:
			e.ms, awaited = awaited, -1
		}
		events = append(events, e)
	}
	return append(events, event{ms: r[len(r)-1].ms}).sorted()
}

func (r recording) sorted() recording {
	slices.SortStableFunc(r, func(a, b event) int { return cmp.Compare(a.ms, b.ms) })
	return r
}

// pressedKeys reports whether the person pressed keys, other than to send a prompt, between two times.
func (r recording) pressedKeys(from, to int64) bool {
	for _, e := range r {
		if e.kind == "keys" && from <= e.ms && e.ms <= to {
			return true
		}
	}
	return false
}

// session returns the first version of Claude Code's session file, and when it was seen.
func (r recording) session() (gjson.Result, int64) {
	for _, e := range r {
		if e.kind == "file" {
			return gjson.Parse(e.Get("text").Str), e.ms
		}
	}
	return gjson.Result{}, 0
}

// epoch returns when a recording began, as its session file, its transcript or the first answer of its model tells.
func (r recording) epoch() time.Time {
	const sampledEveryMS = 50
	if file, seen := r.session(); file.Get("startedAt").Exists() {
		return time.UnixMilli(file.Get("startedAt").Int() - seen + sampledEveryMS)
	}
	for _, e := range r {
		at, err := time.Parse(time.RFC3339, cmp.Or(gjson.Get(e.Get("line").Str, "timestamp").Str, gjson.Get(e.Get("line").Str, "ts").Str))
		if err != nil {
			at, err = time.Parse(time.RFC1123, e.Get("payload.event.headers.date").Str)
		}
		if ms := gjson.Get(e.Get("line").Str, "time"); err != nil && ms.Type == gjson.Number {
			at, err = time.UnixMilli(ms.Int()), nil
		}
		if err == nil && gjson.Get(e.Get("line").Str, "type").Str != "session_meta" { // that one is written late
			return at.Add(-time.Duration(e.ms) * time.Millisecond)
		}
	}
	return time.Now().Truncate(time.Hour)
}
