package core

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrUnknown is Find's error when no agent fits.
var ErrUnknown = errors.New("no agent has the pane or the name")

// Place returns a pane's session and window, such as main:2.
func (p Pane) Place() string { return fmt.Sprintf("%s:%d", SanitizeLine(p.Session), p.WindowIndex) }

// fixedKeys are the targets that no other agent can change, in the order in which they are tried.
var fixedKeys = []func(Pane) string{
	func(p Pane) string { return p.ID },
	Pane.Place,
	func(p Pane) string { return SanitizeLine(cmp.Or(p.Label, p.Window)) },
	func(p Pane) string { return p.Agent },
}

// Find returns the one agent that a person means: by pane id, place, label or window, kind of agent, and then name.
// One that has crashed does not take a target from one that runs.
func Find(agents []Pane, wanted string) (Pane, error) {
	if pane, err := findBy(fixedKeys, slices.DeleteFunc(slices.Clone(agents), Pane.Crashed), wanted); err == nil {
		return pane, nil
	}
	window := func(p Pane) string { return SanitizeLine(p.Window) }
	return findBy(slices.Concat([]func(Pane) string{Pane.Name}, fixedKeys, []func(Pane) string{window}), agents, wanted)
}

func findBy(keys []func(Pane) string, agents []Pane, wanted string) (Pane, error) {
	for _, key := range keys {
		var ids []string
		var found Pane
		for _, pane := range agents {
			if key(pane) == wanted && wanted != "" {
				found, ids = pane, append(ids, pane.ID)
			}
		}
		if len(ids) == 1 {
			return found, nil
		}
		if len(ids) > 1 {
			return Pane{}, fmt.Errorf("%q fits %d agents; give one of their panes: %s", wanted, len(ids), strings.Join(ids, " "))
		}
	}
	return Pane{}, fmt.Errorf("%w %q; agent-state list shows those there are", ErrUnknown, wanted)
}
