package jump

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"tmux-agent-state/core"
)

func TestATourReachesEveryWaitBeforeItRepeatsOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var waiting []core.Pane
		for i := range 2 + random.IntN(6) {
			waiting = append(waiting, core.Pane{ID: fmt.Sprint("%", i)})
		}
		start := fmt.Sprint("%", random.IntN(10))
		current, visits := tour{}.from(start, "$0"), map[string]int{start: 1}
		for range 20 {
			target, ok := current.next(waiting)
			if !ok {
				break
			}
			for _, pane := range waiting {
				if pane.ID != current.At && visits[pane.ID] < visits[target.ID] {
					t.Fatalf("from %s went to %s again before %s: %v", start, target.ID, pane.ID, visits)
				}
			}
			visits[target.ID]++
			current = parseTour(current.to(target, waiting).note()).from(target.ID, "$1")
			if random.IntN(3) == 0 { // it is answered
				waiting = slices.DeleteFunc(waiting, func(pane core.Pane) bool { return pane.ID == target.ID })
			}
		}
		if current.Home != start || current.HomeSession != "$0" {
			t.Fatalf("home is %+v, want %s", current, start)
		}
	}
}
