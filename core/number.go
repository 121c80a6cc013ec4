package core

// Numbers holds each agent's number, by the id of its pane.
type Numbers map[string]int

// Renew returns the numbers of the agents among the panes. Each keeps the one that it has, also while it is suspended,
// and a newcomer takes the lowest that is free.
func (held Numbers) Renew(panes []Pane) Numbers {
	numbers, taken := Numbers{}, map[int]bool{}
	var newcomers []string
	for _, pane := range panes {
		switch number := held[pane.ID]; {
		case !pane.listed() && pane.Phase != PhaseSuspended:
		case number > 0 && !taken[number]:
			numbers[pane.ID], taken[number] = number, true
		default:
			newcomers = append(newcomers, pane.ID)
		}
	}
	next := 1
	for _, id := range newcomers {
		for taken[next] {
			next++
		}
		numbers[id], taken[next] = next, true
	}
	return numbers
}

// On returns the panes with each Number set.
func (held Numbers) On(panes []Pane) (numbered []Pane) {
	for _, pane := range panes {
		pane.Number = held[pane.ID]
		numbered = append(numbered, pane)
	}
	return numbered
}
