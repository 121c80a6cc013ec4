package core

import "strconv"

// Whatever types, approves, waits or reopens names the thing that it means, and does nothing once that has gone.
// The launch is the Owner of a Record, and the conversation its Conversation.ID. The other two are here.

// TurnID tells a turn from every other. It is zero before the first.
type TurnID struct {
	Launch ProcessID
	Number int
}

// TurnID returns that of the latest turn.
func (r Record) TurnID() TurnID {
	if r.Turn == 0 {
		return TurnID{}
	}
	return TurnID{r.Owner, r.Turn}
}

// DialogID tells a dialog from every other in its pane, even from one with the same words. It is zero for none.
// Its value is the time at which the dialog was noticed.
type DialogID UnixMicro

// String returns the id as people and scripts give it, or "" for none.
func (id DialogID) String() string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(int64(id), 36)
}

// OpenDialog returns the dialog that can be answered now. That of a suspended agent cannot.
func (r Record) OpenDialog() DialogID {
	if !r.Phase.HasDialog() {
		return 0
	}
	return r.Dialog
}
