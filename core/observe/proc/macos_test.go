package proc

import (
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"tmux-agent-state/core"
)

func TestTheArgumentsAndEnvironmentOfMacOS(t *testing.T) {
	const path = "/opt/node\x00\x00\x00"
	for name, test := range map[string]struct {
		count     uint32
		text      string
		args, env []string
	}{
		"plain":              {2, "node\x00a b\x00HOME=/h\x00", []string{"node", "a b"}, []string{"HOME=/h"}},
		"an empty argument":  {3, "node\x00\x00A=1\x00B=2\x00", []string{"node", "", "A=1"}, []string{"B=2"}},
		"a title":            {3, "pi\x00\x00\x00\x00\x00\x00A=1\x00\x00\x00", []string{"pi"}, []string{"A=1"}},
		"hidden environment": {1, "pi\x00\x00\x00", []string{"pi"}, nil},
		"cut short":          {9, "node\x00a", []string{"node", "a"}, nil},
	} {
		got := parseProcArgs(append(binary.NativeEndian.AppendUint32(nil, test.count), path+test.text...))
		if got.executable != "/opt/node" || !slices.Equal(got.args, test.args) || !slices.Equal(got.env, test.env) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := parseProcArgs(append(binary.NativeEndian.AppendUint32(nil, 1), "./tmux\x00tmux\x00"...)); got.executable != "" {
		t.Errorf("a relative path gives %q", got)
	}
	if got := parseProcArgs([]byte{1}); got.executable != "" || len(got.args)+len(got.env) > 0 {
		t.Errorf("one byte gives %q", got)
	}
}

func TestAProcessOfMacOS(t *testing.T) {
	running := kinfo{pid: 7, parent: 5, group: 6, terminal: 0x10000003, status: 2, started: time.Unix(9, 8000)}
	got, alive := running.process()
	if !alive || got.ProcessID != (core.ProcessID{PID: 7, Start: 9000008}) || got.Parent != 5 || got.Group != 6 {
		t.Errorf("got %+v, alive %v", got, alive)
	}
	if !got.Terminal || got.Stopped {
		t.Errorf("one that runs in a terminal is %+v", got)
	}
	if got, alive := (kinfo{pid: 7, terminal: -1, status: 4}).process(); !alive || got.Terminal || !got.Stopped {
		t.Errorf("a stopped daemon is %+v, alive %v", got, alive)
	}
	for name, info := range map[string]kinfo{"a zombie": {pid: 7, status: 5}, "the kernel": {status: 2}} {
		if _, alive := info.process(); alive {
			t.Errorf("%s is alive", name)
		}
	}
}

func TestTheMemoryOfMacOSIsNotTheVirtualSize(t *testing.T) {
	var info taskInfo
	binary.NativeEndian.PutUint64(info[0:], 400<<30)
	binary.NativeEndian.PutUint64(info[8:], 5<<30)
	if got := info.resident(); got != 5<<30 {
		t.Errorf("got %d", got)
	}
}

func TestATerminalOfMacOSThatWasJustWrittenProvesNothing(t *testing.T) {
	written := time.Unix(100, 0)
	nanos := uint64(written.UnixNano())
	if settled(nanos, written.Add(time.Second)) || !settled(nanos, written.Add(3*time.Second)) || settled(0, written) {
		t.Error("only a known time that is some seconds old is settled")
	}
}

func TestAStartTimeOfMacOSMayBeInAnyZone(t *testing.T) {
	started := time.Date(2026, time.March, 4, 23, 10, 42, 900e6, time.UTC)
	for text, want := range map[string]bool{
		"Wed Mar  4 23:10:42 2026": true,
		"Thu Mar  5 04:55:42 2026": true,
		"Wed Mar  4 11:10:42 2026": true,
		"in another language":      true,
		"Wed Mar  4 23:10:43 2026": false,
		"Tue Mar  3 23:10:42 2026": false,
	} {
		if got := lstartMatches(started, text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
