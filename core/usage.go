package core

import "cmp"

// Usage is an agent's model and how full its context is, or where to read that.
type Usage struct {
	Transcript string `json:",omitzero"`
	Model      string `json:",omitzero"`
	Used       int64  `json:",omitzero"`
	Window     int64  `json:",omitzero"`
	// ShellRuns means that an idle agent has left a shell running. It is true only as it is read, so With and the record drop it.
	ShellRuns bool `json:"-"`
}

// NearlyFull reports whether 90% of the context window is in use.
func (u Usage) NearlyFull() bool { return u.Window > 0 && u.Used*10 >= u.Window*9 }

// With returns u, updated with whatever newer knows.
func (u Usage) With(newer Usage) Usage {
	return Usage{
		Transcript: cmp.Or(newer.Transcript, u.Transcript),
		Model:      cmp.Or(newer.Model, u.Model),
		Used:       cmp.Or(newer.Used, u.Used),
		Window:     cmp.Or(newer.Window, u.Window),
	}
}
