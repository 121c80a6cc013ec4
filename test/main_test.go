// Package test drives the built programs on real, private tmux servers.
package test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	// built holds bin/ and agents.conf, as an install does.
	built string
	// checkout is the repository's root.
	checkout string
	// tmuxPath is the tmux under test: $TMUX_BIN, or the one on PATH.
	tmuxPath string
)

func TestMain(m *testing.M) {
	if plan := os.Getenv(timingVariable); plan != "" {
		timeHooks(plan)
		return
	}
	// The tests mostly wait, so more of them can run at once than there are cores.
	_ = flag.Set("test.parallel", "16")
	flag.Parse()
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// run runs the tests on this checkout. If $BASELINE names another, or a git ref, they run on that first.
func run(m *testing.M) (code int, err error) {
	if tmuxPath, err = exec.LookPath(cmp.Or(os.Getenv("TMUX_BIN"), "tmux")); err != nil {
		return 0, fmt.Errorf("the tests need tmux 3.2 or later: %w", err)
	}
	here, err := filepath.Abs("..")
	if err != nil {
		return 0, err
	}
	if likeAMac() {
		checkout, built = here, os.Getenv(macVariable)
		return m.Run(), nil
	}
	if baseline := os.Getenv("BASELINE"); baseline != "" {
		fmt.Println("programs:", baseline)
		if !filepath.IsAbs(baseline) {
			ref := baseline
			if baseline, err = os.MkdirTemp("", "agent-state-baseline"); err != nil {
				return 0, err
			}
			defer os.RemoveAll(baseline)
			if err := export(ref, baseline); err != nil {
				return 0, err
			}
		}
		if code, err = runOn(m, baseline); err != nil {
			return 0, err
		}
		fmt.Println("programs: this checkout")
	}
	own, err := runOn(m, here)
	return max(code, own), err
}

func runOn(m *testing.M, source string) (code int, err error) {
	checkout = source
	if built, err = os.MkdirTemp(scratch(), "agent-state-built"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(built)
	if err := buildAgain(checkout, built); err != nil {
		return 0, err
	}
	if err := writeLaunchers(); err != nil {
		return 0, err
	}
	code = m.Run()
	races, _ := filepath.Glob(built + "/race.*")
	for _, path := range races {
		text, _ := os.ReadFile(path)
		fmt.Fprintf(os.Stderr, "a data race in one of the programs:\n%s", text)
		code = 1
	}
	return code, nil
}
