package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// startServer returns a private server with two panes, whose latest change is number 41, and its folder.
func startServer(t *testing.T) (tmux.Server, string) {
	program, err := exec.LookPath("tmux")
	if err != nil {
		t.Fatal(err)
	}
	home, err := os.MkdirTemp("/tmp", "store") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	server := tmux.Server{Socket: filepath.Join(home, "socket")}
	run := func(args ...string) error {
		client := exec.Command(program, append([]string{"-S", server.Socket, "-f", os.DevNull}, args...)...)
		client.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
		return client.Run()
	}
	t.Cleanup(func() {
		_ = run("kill-server")
		_ = os.RemoveAll(home)
	})
	if err := run("new", "-d", "cat", ";", "neww", "cat", ";", "set", "-g", numberOption, "41"); err != nil {
		t.Fatal(err)
	}
	return server, home
}

// cutting returns a server whose first clients run a shell line in which "$@" is the real client.
func cutting(t *testing.T, clients int, line string) tmux.Server {
	server, home := startServer(t)
	program, _ := exec.LookPath("tmux")
	script := fmt.Sprintf(`#!/bin/sh
set -- %[1]q "$@"
printf . >>%[2]s/runs
[ $(wc -c <%[2]s/runs) -le %[3]d ] || exec "$@"
%[4]s
`, program, home, clients, line)
	if err := os.WriteFile(filepath.Join(home, "tmux"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", home+":"+os.Getenv("PATH"))
	return server
}

// printing returns a line for cutting that passes on each line of the output, or another text in place of pane %1's row.
func printing(row string) string {
	return `"$@" | while IFS= read -r l; do case $l in *paneRow:%1*) l=` + row + `;; esac; printf '%s\n' "$l"; done`
}

var cutRows = map[string]string{"in the middle": `${l%%/dev/*}`, "before its start": `''`}

func startTurns(snapshot Snapshot) Edit {
	var edit Edit
	for _, pane := range snapshot.Panes {
		edit.Changes = append(edit.Changes, core.Change{Before: pane, After: core.Record{Phase: core.PhaseWorking}})
	}
	return edit
}

func TestARowThatIsCutShortIsReadAgain(t *testing.T) {
	for name, row := range cutRows {
		t.Run(name+", in a read", func(t *testing.T) {
			snapshot, err := Read(context.Background(), cutting(t, 2, printing(row)), "")
			if err != nil || len(snapshot.Panes) != 2 {
				t.Errorf("got %d panes and %v", len(snapshot.Panes), err)
			}
		})
		t.Run(name+", in an update", func(t *testing.T) {
			result, err := Update(context.Background(), cutting(t, 2, printing(row)), Request{}, startTurns)
			if err != nil || len(result.Made) != 2 {
				t.Errorf("got %d changes and %v", len(result.Made), err)
			}
		})
	}
}

func TestARowThatIsAlwaysCutShortIsAnErrorAndNoClosedPane(t *testing.T) {
	server := cutting(t, 100, printing(cutRows["in the middle"]))
	if _, err := Read(context.Background(), server, "%1"); !errors.Is(err, tmux.ErrCutOff) {
		t.Errorf("the read gave %v", err)
	}
	_, err := Update(context.Background(), server, Request{}, func(snapshot Snapshot) Edit {
		t.Errorf("the update decided on %d of 2 panes", len(snapshot.Panes))
		return Edit{}
	})
	if !errors.Is(err, tmux.ErrCutOff) {
		t.Errorf("the update gave %v", err)
	}
}

func TestAChangeWhoseNumberIsCutShortGetsAHigherOne(t *testing.T) {
	for name, edit := range map[string]string{"counting": `s/#{e|+:[^"]*//`, "printing": `s/made #{[^"]*/made /`} {
		t.Run(name, func(t *testing.T) {
			server := cutting(t, 1, `sed '`+edit+`' | "$@"`)
			result, err := Update(context.Background(), server, Request{}, startTurns)
			if err != nil || len(result.Made) != 2 {
				t.Fatalf("got %d changes and %v", len(result.Made), err)
			}
			first, second := result.Made[0].Number, result.Made[1].Number
			after, _ := Read(context.Background(), server, "")
			if first <= result.Number || second <= first || after.Number != second {
				t.Errorf("after %d came %d and %d, and the server counts %d", result.Number, first, second, after.Number)
			}
		})
	}
}

func TestTheLastArgumentOfACommandStaysText(t *testing.T) {
	server, _ := startServer(t)
	for _, text := range []string{"", "x", ";", "x;", `x\`, `x\;`, ";;", "#{pid}"} {
		printed, err := server.Run(context.Background(), tmux.Command{"set", "-g", "@text", text}, tmux.Command{"show", "-gv", "@text"})
		if err != nil || strings.TrimSuffix(printed, "\n") != text {
			t.Errorf("%q came back as %q, with %v", text, printed, err)
		}
	}
}
