package core

import "time"

// AutoOrder is what the person has switched auto-continue on for.
type AutoOrder struct {
	// At is when, and tells one order from the next. Until is when it ends, or zero.
	At, Until UnixMicro `json:",omitzero"`
	Owner     ProcessID `json:",omitzero"`
	// Conversation is the first id that the heartbeat sees, having just looked at the agent.
	Conversation string `json:",omitzero"`
}

// AutoState is what auto-continue remembers of one agent. Only the heartbeat writes it.
type AutoState struct {
	// Since is when the countdown began, Key when the pane last had a key, and Typed when we last typed or tried to.
	Since, Key, Typed UnixMicro `json:",omitzero"`
	// InFront means that the pane had a client's keys at the last look.
	InFront bool `json:",omitzero"`
	// Turn is the latest turn that we began. Turns counts our prompts since the person's last, and Failures those in a row after one.
	Turn, Turns, Failures int `json:",omitzero"`
	// Last means that our latest prompt was the last one allowed.
	Last bool `json:",omitzero"`
	// Compacted is when we last compacted, and CompactTurn the agent's turn after that. GoOn means that a prompt is to follow at once.
	Compacted   UnixMicro `json:",omitzero"`
	CompactTurn int       `json:",omitzero"`
	GoOn        bool      `json:",omitzero"`
	// Due is when we type next, unless there is a Hold. Refusal is why the last try typed nothing.
	Due     UnixMicro `json:",omitzero"`
	Hold    AutoHold  `json:",omitzero"`
	Refusal string    `json:",omitzero"`
	// Title is a checksum of the pane's title after the last turn, and Titled the record's Changed at that time.
	Title  uint32    `json:",omitzero"`
	Titled UnixMicro `json:",omitzero"`
	// Strayed is since when the pane has had another conversation than the order.
	Strayed UnixMicro `json:",omitzero"`
	// Awake means that the machine is kept from idle sleep, and Sleeps says why it is not. At first neither is known.
	Awake  bool   `json:",omitzero"`
	Sleeps string `json:",omitzero"`
}

// AutoHold is why auto-continue has no countdown.
type AutoHold string

// The holds.
const (
	HoldBusy        AutoHold = "busy"
	HoldAsks        AutoHold = "asks"
	HoldQuestion    AutoHold = "question"
	HoldElsewhere   AutoHold = "elsewhere"
	HoldNew         AutoHold = "new"
	HoldInterrupted AutoHold = "interrupted"
	HoldResumes     AutoHold = "resumes"
	HoldStopped     AutoHold = "stopped"
)

// AutoSays returns auto-continue's countdown or its reason for holding, or "" if it is off. textf is as for Limit.
func (p Pane) AutoSays(textf func(string, ...any) string, now time.Time) string {
	state := p.AutoState
	left := max(0, state.Due.Time().Sub(now)).Round(time.Second)
	switch {
	case !p.Auto:
		return ""
	case state.Hold != "":
		return map[AutoHold]string{
			HoldBusy:        textf("auto waits for the turn to end"),
			HoldAsks:        textf("auto waits for your answer"),
			HoldQuestion:    textf("auto holds, because the answer ends in a question"),
			HoldElsewhere:   textf("auto holds until your next prompt, because another conversation may be open"),
			HoldNew:         textf("auto waits for your first prompt"),
			HoldInterrupted: textf("auto holds, because you stopped the last turn"),
			HoldResumes:     textf("auto holds, because the agent goes on by itself"),
			HoldStopped:     textf("auto has stopped at auto.max_turns, until your next prompt"),
		}[state.Hold]
	case state.Refusal != "":
		return textf("auto holds, because %s; it tries again in %s", SanitizeLine(state.Refusal), left)
	case state.Due == 0:
		return textf("auto is on")
	}
	return textf("auto goes on in %s", left)
}

// AutoAsked reports whether auto-continue waits for the person to answer the question that ended the last turn.
func (p Pane) AutoAsked() bool { return p.Auto && p.State() == Idle && p.Asks && p.Outcome.IsFinish() }

// AutoTurn reports whether auto-continue began the pane's latest turn.
func (p Pane) AutoTurn() bool { return p.Auto && p.Turn != 0 && p.AutoState.Turn == p.Turn }
