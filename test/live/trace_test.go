//go:build live

package live

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// The states that an agent can truly be in.
const (
	working = "working"
	blocked = "blocked"
	idle    = "idle"
	gone    = "gone"
)

// millis is a time within a trace, or a length of time.
type millis int64

func (m millis) String() string { return fmt.Sprintf("%.2f s", float64(m)/1000) }

// event is one line of a trace. The recordings' README lists the types.
type event struct {
	T    millis `json:"t,omitempty"`
	Type string `json:"type"`

	State   string   `json:"state,omitempty"`
	Message string   `json:"message,omitempty"` // what @agent_msg must contain during this truth
	Value   *string  `json:"value,omitempty"`
	Keys    []string `json:"keys,omitempty"`
	Name    string   `json:"name,omitempty"`

	Label string  `json:"label,omitempty"`
	Path  string  `json:"path,omitempty"`
	Line  string  `json:"line,omitempty"`
	Text  *string `json:"text,omitempty"` // nil for a deleted file

	TmuxPane string          `json:"tmux_pane,omitempty"`
	Parent   string          `json:"parent,omitempty"`
	Payload  json.RawMessage `json:"payload,omitempty"`

	Pane  string `json:"pane,omitempty"`
	Event *event `json:"event,omitempty"`
}

// journal gathers events from several goroutines.
type journal struct {
	start  time.Time
	mu     sync.Mutex
	events trace
}

func (j *journal) add(e event) { j.addAt(time.Now(), e) }

func (j *journal) addAt(at time.Time, e event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	e.T = millis(max(1, at.Sub(j.start).Milliseconds())) // only an event inside another has no time
	j.events = append(j.events, e)
}

func (j *journal) sorted() trace {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.SortedStableFunc(slices.Values(j.events), func(a, b event) int { return cmp.Compare(a.T, b.T) })
}

// trace is what happened in a scenario, in order. Its text is JSON Lines.
type trace []event

func (tr trace) String() string {
	var text strings.Builder
	for _, e := range tr {
		text.WriteString(toJSON(e) + "\n")
	}
	return text.String()
}

func parseTrace(text string) (trace, error) {
	var tr trace
	for line := range strings.Lines(text) {
		var e event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return nil, fmt.Errorf("parse event %q: %w", line, err)
		}
		tr = append(tr, e)
	}
	return tr, nil
}

func loadTrace(path string) (trace, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseTrace(string(text))
}

func (tr trace) save(path string) error {
	return os.WriteFile(path, []byte(tr.String()), 0o644)
}

// unwrap returns the event as its own pane's, and that pane.
func (e event) unwrap() (event, string) {
	if e.Event == nil {
		return e, tracedPane
	}
	inner := *e.Event
	inner.T = e.T
	return inner, e.Pane
}

// timeline lists the events that the judge reads.
func (tr trace) timeline() string {
	var text strings.Builder
	for _, e := range tr {
		e, pane := e.unwrap()
		detail := e.State + e.Name + strings.Join(e.Keys, " ") + *cmp.Or(e.Value, e.Text, new(string))
		switch e.Type {
		case "sound":
			fmt.Fprintf(&text, "%8v     sound\n", e.T)
		case "truth", "shown", "message", "prompt", "keys", "signal":
			fmt.Fprintf(&text, "%8v  %s %-7s %q\n", e.T, pane, e.Type, detail)
		}
	}
	return text.String()
}
