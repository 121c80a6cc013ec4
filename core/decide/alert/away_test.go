package alert

import (
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

func TestWhatReachesAPersonWhoIsAway(t *testing.T) {
	dialog, finish := []core.State{core.Blocked}, []core.State{core.Working, core.Idle}
	for name, c := range map[string]struct {
		when            string
		states          []core.State
		inFront, aKeyOn bool
		want            string
	}{
		"a dialog in front":                 {"always", dialog, true, false, `change to "remote" after 2m0s`},
		"a dialog in front, and a key":      {"always", dialog, true, true, `change to "remote" after 3m0s`},
		"a finish in front":                 {"away", finish, true, false, `change to "remote" after 2m0s`},
		"a finish in front, and a key":      {"always", finish, true, true, ``},
		"a dialog that was sent":            {"always", dialog, false, false, `change to "" after 0s`},
		"a dialog that the phone never had": {"away", dialog, false, true, `change to "" after 0s; change to "away" after 3m0s`},
		"a finish heard at the desk":        {"away", finish, false, true, `change to "" after 0s`},
	} {
		settings := config.Default().Alerts
		settings.NtfyURL, settings.NtfyWhen = "http://127.0.0.1/topic", c.when
		w := newWorld(t, 1, settings)
		w.LastKey, w.Panes[0].Watched = w.now, c.inFront
		for _, state := range c.states {
			w.report(0, state)
		}
		w.decide()
		if w.pass(time.Minute); c.aKeyOn {
			w.LastKey = w.now
		}
		w.pass(time.Hour)
		if got := strings.Join(w.sent, "; "); got != c.want {
			t.Errorf("%s: sent %q, want %q", name, got, c.want)
		}
	}
}

func TestWithNoClientOneAlertGoesEverywhere(t *testing.T) {
	settings := config.Default().Alerts
	settings.WebhookURL, settings.WebhookWhen = "http://127.0.0.1/hook", "away"
	w := newWorld(t, 1, settings)
	w.report(0, core.Blocked)
	w.pass(time.Hour)
	if got := strings.Join(w.sent, "; "); got != `change to "everywhere" after 0s` {
		t.Errorf("sent %q", got)
	}
}

func TestAFullContextAlertsOnceUntilItHasBeenCompacted(t *testing.T) {
	w := newWorld(t, 1, config.Default().Alerts)
	w.report(0, core.Working)
	for _, step := range [][2]int{{89, 0}, {90, 1}, {97, 1}, {20, 1}, {95, 2}} {
		w.Panes[0].Usage = core.Usage{Used: int64(step[0]), Window: 100}
		if w.decide(); len(w.sent) != step[1] {
			t.Fatalf("at %d%%: sent %q", step[0], w.sent)
		}
	}
}
