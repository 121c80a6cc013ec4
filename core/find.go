package core

import (
	"errors"
	"fmt"
	"strings"
)

// ErrUnknown is Find's error when no agent fits.
var ErrUnknown = errors.New("no agent has the pane or the name")

// Place returns a pane's session and window, such as main:2.
func (p Pane) Place() string { return fmt.Sprintf("%s:%d", SanitizeLine(p.Session), p.WindowIndex) }

// Find returns the one agent that a person means: by pane id, place, name or kind of agent, in that order.
func Find(agents []Pane, wanted string) (Pane, error) {
	for _, key := range []func(Pane) string{
		func(p Pane) string { return p.ID },
		Pane.Place,
		Pane.Name,
		func(p Pane) string { return p.Agent },
	} {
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
