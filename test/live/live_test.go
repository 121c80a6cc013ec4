//go:build live

// Package live runs real agents against the installed plugin and checks that
// the dot and the sounds told the truth. See docs/live-tests.md.
package live

import (
	"flag"
	"path/filepath"
	"sync"
	"testing"
)

var (
	cacheDir    = flag.String("cache", "", "install the agents in this `folder` (default: in the user's cache folder)")
	newest      = flag.Bool("newest", false, "try the newest version of each agent, not the pinned one")
	noHooks     = flag.Bool("no-hooks", false, "install the plugin without any agent's hooks")
	record      = flag.Bool("record", false, "run without the plugin and refresh the recordings in testdata")
	tmuxProgram = flag.String("tmux", "tmux", "the tmux `program` to run")
	ntfyProgram = flag.String("ntfy", "ntfy", "the ntfy `program` whose server the phone scenario starts")
	mustIsolate = flag.Bool("must-isolate", false, "fail if the agents cannot be cut off from the network")
)

// repository is the root of the checkout, seen from this package.
const repository = "../.."

var agents = []*agent{claude, codex, gemini, opencode, pi}

func TestLive(t *testing.T) {
	for _, a := range agents {
		prepare := sync.OnceValue(func() error { return prepareFor(a) })
		t.Run(a.name, func(t *testing.T) {
			for _, s := range scenarios {
				t.Run(s.name, func(t *testing.T) {
					if tracePath != "" {
						play(t, a, s)
						return
					}
					skipUnlessChosen(t, a, s)
					must(t, prepare())
					check(t, a, s)
				})
			}
		})
	}
}

func skipUnlessChosen(t *testing.T, a *agent, s scenario) {
	switch {
	case testing.Short() && !s.sample:
		t.Skip("not in the sample")
	case *noHooks && a.needsHooks:
		t.Skipf("%s shows its state only to a hook", a.name)
	case s.applies != nil && !s.applies(a):
		t.Skipf("%s cannot do this", a.name)
	case s.needsNtfy && !hasNtfy():
		t.Skipf("%q was not found: install ntfy's server, or name it with -ntfy", *ntfyProgram)
	case *record && len(glob(recording(a, s))) == 0:
		t.Skip("no recording to refresh: create an empty file to add one")
	}
}

func recording(a *agent, s scenario) string {
	return filepath.Join(repository, "testdata", a.name, s.name+".jsonl")
}

// prepareFor does everything that needs the network.
func prepareFor(a *agent) error {
	if err := installAgent(a); err != nil || *record {
		return err
	}
	return fetchModules()
}

// check has the scenario played in a process of its own, then keeps or judges its trace.
func check(t *testing.T, a *agent, s scenario) {
	path := filepath.Join(t.ArtifactDir(), "trace.jsonl")
	playIsolated(t, path)
	events, err := loadTrace(path)
	must(t, err)
	if *record {
		must(t, events.save(recording(a, s)))
		return
	}
	for _, fault := range judge(events) {
		t.Error(fault)
	}
	if t.Failed() {
		t.Logf("what happened:\n%s", events.timeline())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
