package core

import (
	"cmp"
	"fmt"
	"time"
)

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

// PlanWindow is how much of a plan's allowance for one stretch of time is used.
type PlanWindow struct {
	// Agent and its Folder stand for the account. Limit tells the allowances of one account apart, and is "" for the main one.
	Agent, Folder, Limit string
	Minutes              int
	Percent              float64
	// ResetsAt and SeenAt are in Unix seconds. ResetsAt is zero if the agent was not told.
	ResetsAt, SeenAt int64
}

// Key is the same for all the figures of one window.
func (w PlanWindow) Key() string {
	return fmt.Sprintf("%s %q %q %d", w.Agent, w.Folder, w.Limit, w.Minutes)
}

// Ends returns when the figure stops being true, at the latest.
func (w PlanWindow) Ends() int64 { return cmp.Or(w.ResetsAt, w.SeenAt+60*int64(w.Minutes)) }

// Current reports whether the window has not reset since the figure was seen.
func (w PlanWindow) Current(now time.Time) bool { return now.Unix() < w.Ends() }

// NearlyUsed reports whether 90% of the window is used.
func (w PlanWindow) NearlyUsed() bool { return w.Percent >= 90 }

// Name returns the window's length, after its Limit if it has one: "5h", "7d", "opus 7d".
func (w PlanWindow) Name() string {
	length := fmt.Sprintf("%dm", w.Minutes)
	switch {
	case w.Minutes%(24*60) == 0:
		length = fmt.Sprintf("%dd", w.Minutes/(24*60))
	case w.Minutes%60 == 0:
		length = fmt.Sprintf("%dh", w.Minutes/60)
	}
	return SanitizeLine(w.Limit + " " + length)
}

// ResetTime returns ResetsAt as Ending.Limit writes a time.
func (w PlanWindow) ResetTime(textf func(string, ...any) string, now time.Time) string {
	return clockTime(w.ResetsAt, textf, now)
}

// PlanLog says where an agent notes how much of its plan is used.
type PlanLog struct {
	// Files is a pattern for files of JSON lines, from the agent's folder.
	Files string
	// Read returns the figures in one line, without their Agent and Folder.
	Read func(line string) []PlanWindow
}

// ToolCall is the start of a call of a tool, or with no Text its end.
type ToolCall struct {
	ID string
	// Text is such as "Bash: make test", and not yet safe to show.
	Text string
}
