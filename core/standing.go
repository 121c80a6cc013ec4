package core

import (
	"cmp"
	"slices"
)

// Standing is a state as a person meets it: a finish that nobody has seen stands apart from idle.
type Standing string

// The standings. A suspended agent is Gone too.
const (
	StandsBlocked Standing = "blocked"
	StandsUnseen  Standing = "unseen"
	StandsWorking Standing = "working"
	StandsIdle    Standing = "idle"
	StandsGone    Standing = "gone"
)

// Standings are those of a running agent, the most pressing first.
var Standings = []Standing{StandsBlocked, StandsUnseen, StandsWorking, StandsIdle}

// Waits reports whether the agent waits for the person.
func (s Standing) Waits() bool { return s == StandsBlocked || s == StandsUnseen }

// Standing returns how the agent stands.
func (r Record) Standing() Standing {
	switch {
	case r.State == None:
		return StandsGone
	case r.State == Idle && r.Unseen:
		return StandsUnseen
	}
	return Standing(r.State.String())
}

// Name returns what the person calls the pane: its label, or else its window's name.
func (p Pane) Name() string { return Line(cmp.Or(p.Label, p.Window)) }

// Ranked returns the panes that have an agent, by standing and then the longest in it first.
func Ranked(panes []Pane) []Pane {
	ranked := slices.DeleteFunc(slices.Clone(panes), func(pane Pane) bool { return pane.State == None || pane.Dead })
	slices.SortStableFunc(ranked, func(a, b Pane) int {
		return cmp.Or(slices.Index(Standings, a.Standing())-slices.Index(Standings, b.Standing()),
			cmp.Compare(a.Since, b.Since), cmp.Compare(a.Changed, b.Changed))
	})
	return ranked
}

// Summary is a server's marked agents in a few numbers.
type Summary struct {
	Blocked, Unseen, Working int
	// First is the name of the first agent that waits, if one does, and Since is when it began to.
	First string
	Since int64
}

// Summarize counts each agent under its standing.
func Summarize(panes []Pane) Summary {
	ranked, counts := Ranked(panes), map[Standing]int{}
	for _, pane := range ranked {
		counts[pane.Standing()]++
	}
	summary := Summary{Blocked: counts[StandsBlocked], Unseen: counts[StandsUnseen], Working: counts[StandsWorking]}
	if len(ranked) > 0 && ranked[0].Standing().Waits() {
		summary.First, summary.Since = ranked[0].Name(), ranked[0].Since
	}
	return summary
}
