package core

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// RelayPrefix begins the path by which a tmux passes its agents to a tmux around it. A count, a colon and JSON in base64 follow.
	RelayPrefix = "agent-state:1:"
	// relayLapse is how long a Relay holds. It is sent several times in that span.
	relayLapse = 3 * time.Second
)

// Relay is all that a tmux tells the tmux around it. Anything that prints in a pane can forge one, so it holds only codes and text.
// The two may be of different releases, so its JSON names stay.
type Relay struct {
	// Worst is the agent that has the most urgent mark.
	Worst Relayed
	// Alert is the latest alert. Alerted is another number for each.
	Alert   Relayed `json:",omitzero"`
	Alerted int64   `json:",omitzero"`
	// From is a number by which the sender knows its own Relay.
	From int64 `json:",omitzero"`
}

// Relayed is one agent of the inner tmux.
type Relayed struct {
	Agent   string  `json:",omitzero"`
	Name    string  `json:",omitzero"`
	State   State   `json:",omitzero"`
	Message string  `json:",omitzero"`
	Outcome Outcome `json:",omitzero"`
	Unseen  bool    `json:",omitzero"`
	Failure bool    `json:",omitzero"`
}

// RelayedOf returns what is passed on of a pane.
func RelayedOf(pane Pane) Relayed {
	return Relayed{pane.Agent, pane.Name(), pane.AsListed().State, pane.Message, pane.Outcome, pane.Unseen, pane.Failure}.checked()
}

// WorstRelayed returns the agent whose mark a tab with all these panes would have, or the zero one.
func WorstRelayed(panes []Pane) Relayed {
	ranked := Ranked(panes)
	for _, mark := range []Status{StatusBlocked, StatusFailed, StatusWorking, StatusUnseen, StatusIdle} {
		if i := slices.IndexFunc(ranked, func(pane Pane) bool { return pane.Mark() == mark }); i >= 0 {
			return RelayedOf(ranked[i])
		}
	}
	return Relayed{}
}

// checked returns the agent with known codes and safe texts, short enough for two to fit the 4,096 characters of a path that are read.
func (r Relayed) checked() Relayed {
	const maxName = 40
	if r.State <= None || r.State > Blocked {
		return Relayed{}
	}
	if !PlainName(r.Agent) {
		r.Agent = "agent"
	}
	if !slices.Contains(Outcomes, r.Outcome) || r.State == Working {
		r.Outcome = ""
	}
	name := []rune(SanitizeLine(r.Name))
	r.Name, r.Message = string(name[:min(len(name), maxName)]), SanitizeLine(r.Message)
	r.Unseen, r.Failure = r.Unseen && r.State == Idle, r.Failure && r.State == Idle
	return r
}

// On returns a record that shows the agent. The inner agent's name stands where a task would.
func (r Relayed) On(record Record) Record {
	record.Agent, record.State, record.Message, record.Unseen, record.Failure = r.Agent, r.State, r.Message, r.Unseen, r.Failure
	record.Ending, record.Conversation = Ending{Outcome: r.Outcome}, Conversation{Title: r.Name}
	return record
}

// Sequence returns what to write to the terminal: OSC 7 sets the outer pane's path, and pushing
// and popping the title fires the outer tmux's hook. count must differ from the last one's.
func (r Relay) Sequence(count int64) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // six bytes for each < would not fit the path
	_ = encoder.Encode(r)
	return "\x1b]7;" + RelayPrefix + strconv.FormatInt(count, 36) + ":" + base64.RawURLEncoding.EncodeToString(text.Bytes()) + "\x1b\\\x1b[22;0t\x1b[23;0t"
}

// RelayEnd empties the outer pane's path.
const RelayEnd = "\x1b]7;\x1b\\"

// relayReader believes a path only while it keeps changing: a path outlives its sender, and a file can hold one.
type relayReader struct {
	path    string
	changed UnixMicro
}

// read returns the Relay in a path. known says that the pane shows one already.
func (r *relayReader) read(path string, known bool, now UnixMicro) (relay Relay, live bool) {
	rest, isRelay := strings.CutPrefix(path, RelayPrefix)
	if isRelay && path != r.path && (r.path != "" || known) {
		r.changed = now
	}
	if r.path = ""; isRelay {
		r.path = path
	}
	_, packed, _ := strings.Cut(rest, ":")
	text, _ := base64.RawURLEncoding.DecodeString(packed)
	if !isRelay || !r.changed.Within(relayLapse, now) || json.Unmarshal(text, &relay) != nil {
		return Relay{}, false
	}
	relay.Worst, relay.Alert = relay.Worst.checked(), relay.Alert.checked()
	return relay, relay.Worst.State != None
}

// relayed returns the record of a pane whose tmux has sent a Relay. That tmux decides what is seen and when to alert.
func (r Record) relayed(seen Observation, panePID int, now Clock) Record {
	relay := seen.Relay
	if r.Source != FromRelay || r.Owner != seen.Process {
		r = Record{Private: Private{Source: FromRelay, Owner: seen.Process, Origin: seen.Origin, PanePID: panePID, Cause: ByRelay, NoAlert: NoAlertRelayed}}
	}
	if relay.Worst.State != r.State {
		r.Changed, r.Since = now.UnixMicro, now.Time().Unix()
	}
	r.Alert, r.Alerted = relay.Alert, relay.Alerted
	return relay.Worst.On(r)
}
