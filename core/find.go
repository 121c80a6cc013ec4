package core

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ErrUnknown is Find's error when no agent fits.
var ErrUnknown = errors.New("no agent has the pane or the name")

// Place returns a pane's session and window, such as main:2.
func (p Pane) Place() string { return fmt.Sprintf("%s:%d", SanitizeLine(p.Session), p.WindowIndex) }

// targetKeys give the words that can mean an agent, in the order in which they are tried.
var targetKeys = []func(Pane) string{
	func(p Pane) string { return p.ID },
	Pane.Place,
	Pane.Name,
	Pane.windowTarget,
	func(p Pane) string { return p.Agent },
}

// windowTarget is the window's name, unless the agent was refused that name because it meant another.
func (p Pane) windowTarget() string {
	window := SanitizeLine(p.Window)
	if window == p.Held.Plain && window != p.Name() {
		return ""
	}
	return window
}

func (p Pane) answersTo(word string) bool {
	return slices.ContainsFunc(targetKeys, func(key func(Pane) string) bool { return key(p) == word })
}

// Find returns the one agent that a person means: by pane id, place, name, window, and then kind of agent.
// One that has crashed does not take a target from one that runs.
func Find(agents []Pane, wanted string) (Pane, error) {
	pane, err := findAmong(slices.DeleteFunc(slices.Clone(agents), Pane.Crashed), wanted)
	if errors.Is(err, ErrUnknown) {
		return findAmong(agents, wanted)
	}
	return pane, err
}

// FindNumber returns the agent whose number a target is, as "2" or "#2".
func FindNumber(agents []Pane, wanted string) (Pane, bool) {
	for _, pane := range agents {
		if pane.Number > 0 && strconv.Itoa(pane.Number) == strings.TrimPrefix(wanted, "#") {
			return pane, true
		}
	}
	return Pane{}, false
}

func findAmong(agents []Pane, wanted string) (Pane, error) {
	for _, key := range targetKeys {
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
	if i := slices.IndexFunc(agents, func(p Pane) bool { return p.Held.Plain == wanted }); i >= 0 && wanted != "" {
		return Pane{}, fmt.Errorf("%w %q; there is %s, which is not the agent that had this name", ErrUnknown, wanted, agents[i].Name())
	}
	return Pane{}, fmt.Errorf("%w %q; agent-state list shows those there are", ErrUnknown, wanted)
}
