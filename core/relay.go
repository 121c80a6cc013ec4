package core

import (
	"slices"
	"strconv"
	"strings"
)

// RelayPrefix begins the path by which a tmux passes its agents to a tmux around it. A count, a colon and JSON in base64 follow.
const RelayPrefix = "agent-state:1:"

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
	return Relayed{pane.Agent, pane.Name(), pane.ListedState(), pane.Message, pane.Outcome, pane.Unseen, pane.Failure()}.checked()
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
	record.Agent, record.Phase, record.Message = r.Agent, PhaseOf(r.State), r.Message
	record.Unseen, record.Dismissed = r.Unseen, !r.Failure
	record.Ending, record.Conversation = Ending{Outcome: r.Outcome}, Conversation{Title: r.Name}
	return record
}

// Sequence returns what to write to the terminal: OSC 7 sets the outer pane's path, and pushing
// and popping the title fires the outer tmux's hook. count must differ from the last one's.
func (r Relay) Sequence(count int64) string {
	return "\x1b]7;" + RelayPrefix + strconv.FormatInt(count, 36) + ":" + Pack(r) + "\x1b\\\x1b[22;0t\x1b[23;0t"
}

// RelayEnd empties the outer pane's path.
const RelayEnd = "\x1b]7;\x1b\\"

// ParseRelay returns the Relay in a pane's path, if the path is one that has an agent.
func ParseRelay(path string) (relay Relay, ok bool) {
	rest, isRelay := strings.CutPrefix(path, RelayPrefix)
	_, packed, _ := strings.Cut(rest, ":")
	if !isRelay {
		return Relay{}, false
	}
	relay = Unpack[Relay](packed)
	relay.Worst, relay.Alert = relay.Worst.checked(), relay.Alert.checked()
	return relay, relay.Worst.State != None
}
