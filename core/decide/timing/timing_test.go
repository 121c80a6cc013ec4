package timing

import (
	"testing"
	"time"
)

// A change is noticed, then held, then looked at once more, and then written. The holds and a report's grace run side by side.
func TestTheWorstSumsKeepThePromise(t *testing.T) {
	const promise, write = time.Second, ReadGap
	held := max(Blink, TurnEnd, Doubt, ReportStands) + Recheck
	for change, worst := range map[string]time.Duration{
		"in a file":              FileSettles + held + write,
		"in a title":             ReadGap + held + write,
		"on a screen":            Poll + held + write,
		"a menu over a spinner":  max(MenuPoll, SuspendPoll) + write,
		"a busy agent suspended": SuspendPoll + write,
	} {
		if worst > promise*85/100 { // the rest is for tmux and a busy machine
			t.Errorf("a change %s can take %s", change, worst)
		}
	}
}

func TestWhatIsRememberedOutlastsWhatItWaitsFor(t *testing.T) {
	end := Poll + Doubt + Recheck
	for name, lasts := range map[string]time.Duration{"ReasonLasts": ReasonLasts, "LogFresh": LogFresh, "InterruptLasts": InterruptLasts, "MenuFollows": MenuFollows} {
		if lasts < 2*end {
			t.Errorf("%s is %s, and a turn's end can take %s to show", name, lasts, end)
		}
	}
	if start := Poll + Doubt + Recheck + ReadGap; NoticedWithin < start {
		t.Errorf("a turn's start can take %s to be noticed", start)
	}
}
