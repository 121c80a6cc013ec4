// Package test drives the built programs on real, private tmux servers.
package test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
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
	_ = flag.Set("test.parallel", "6")
	flag.Parse()
	code := 1
	if err := build(); err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	races, _ := filepath.Glob(built + "/race.*")
	for _, path := range races {
		text, _ := os.ReadFile(path)
		fmt.Fprintf(os.Stderr, "a data race in one of the programs:\n%s", text)
		code = 1
	}
	_ = os.RemoveAll(built)
	os.Exit(code)
}

func build() (err error) {
	if tmuxPath, err = exec.LookPath(cmp.Or(os.Getenv("TMUX_BIN"), "tmux")); err != nil {
		return fmt.Errorf("the tests need tmux 3.2 or later: %w", err)
	}
	if checkout, err = filepath.Abs(".."); err != nil {
		return err
	}
	if built, err = os.MkdirTemp("", "agent-state-built"); err != nil {
		return err
	}
	command := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", built+"/bin/", "./cmd/...")
	command.Dir, command.Env, command.Stderr = checkout, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		command.Args, command.Env = slices.Insert(command.Args, 2, "-race"), os.Environ()
	}
	if err := command.Run(); err != nil {
		return fmt.Errorf("build the programs: %w", err)
	}
	conf, err := os.ReadFile(filepath.Join(checkout, "agents.conf"))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(built, "agents.conf"), conf, 0o644)
}
