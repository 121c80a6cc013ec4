// Package requests keeps what an agent has said of its open dialogs, in private files that go with those dialogs.
package requests

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/tmux"
)

// MaxSize is that of the largest payload which is kept.
const MaxSize = 8 << 20

// start returns how the paths of an agent's files begin. The time of the report and ending follow.
func start(server tmux.Server, owner core.ProcessID) (string, error) {
	return rundir.Path(server, fmt.Sprintf("request-%d-", owner.PID))
}

const ending = ".jsonl"

// Keep stores a report's payload. It must come before the report is sent.
func Keep(server tmux.Server, report core.Report) error {
	if report.Payload == "" || len(report.Payload) > MaxSize || report.Owner.PID == 0 {
		return nil
	}
	path, err := start(server, report.Owner)
	if err != nil {
		return err
	}
	path += fmt.Sprint(report.At, ending)
	if err := os.WriteFile(path, []byte(report.Payload), 0o600); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// until returns the paths of an agent's files, up to those of a time.
func until(server tmux.Server, owner core.ProcessID, last core.UnixMicro) (paths []string) {
	prefix, err := start(server, owner)
	if err != nil {
		return nil
	}
	folder, prefix := filepath.Split(prefix)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), prefix)
		at, err := strconv.ParseInt(strings.TrimSuffix(rest, ending), 10, 64)
		if ours && err == nil && core.UnixMicro(at) <= last {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// Read returns the payloads that a record's open dialog may be about. One whose report is not yet recorded belongs to a later id.
func Read(server tmux.Server, record core.Record) (payloads []string) {
	for _, path := range until(server, record.Owner, record.Report.At) {
		if payload, err := os.ReadFile(path); err == nil {
			payloads = append(payloads, strings.Split(string(payload), core.PayloadGap)...)
		}
	}
	return payloads
}

// Drop removes an agent's files from before a report that tells of all its open dialogs.
func Drop(server tmux.Server, report core.Report) {
	for _, path := range until(server, report.Owner, report.At) {
		_ = os.Remove(path)
	}
}

// Forget removes the files of the dialogs that a change has ended, and of those that never showed.
func Forget(server tmux.Server, change core.Change, now core.UnixMicro) {
	before, after := change.Before.Record, change.After
	mayHaveFiles := before.Dialog != 0 || before.Report.State == core.Blocked || before.Reported() && change.StateChanged() && !after.Phase.InTurn()
	if !mayHaveFiles || after.Dialog != 0 && after.Owner == before.Owner {
		return
	}
	last := now
	if after.Phase.InTurn() && after.Owner == before.Owner { // a hook may have told of the next dialog already
		last = max(core.UnixMicro(before.Dialog), core.At(now.Time().Add(-timing.ReasonLasts)))
	}
	for _, path := range until(server, before.Owner, last) {
		_ = os.Remove(path)
	}
}
