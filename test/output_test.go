package test

import (
	"context"
	"os"
	"strings"
	"testing"
)

// printingCommands work in the rig of printingRig, and each prints something.
var printingCommands = []string{
	"agent-report --help",
	"agent-state",
	"agent-state --help",
	"agent-state --version",
	"agent-state help list",
	"agent-state completion bash",
	"agent-state alert",
	"agent-state alert test",
	"agent-state auto %1 off",
	"agent-state config",
	"agent-state config get history",
	"agent-state config sample",
	"agent-state config set sound.volume 0.5",
	"agent-state config unset sound.volume",
	"agent-state interrupt %1",
	"agent-state list",
	"agent-state list --format json",
	"agent-state list --format oneline",
	"agent-state list --format waybar",
	"agent-state restore",
	"agent-state wait %1",
	"agent-state wait --format json %1",
	"agent-state digest",
	"agent-state digest --format json",
	"agent-state doctor",
	"agent-state doctor --json",
	"agent-state explain %1",
	"agent-state focus %1",
	"agent-state install --dry-run",
	"agent-state last %1",
	"agent-state mute %1 off",
	"agent-state next",
	"agent-state quiet",
	"agent-state stats",
	"agent-state stats --format json",
	"agent-state transcript %1",
	"agent-state uninstall --dry-run",
	"agent-state watch",
}

// printingRig has an agent in %1 that has given an answer.
func printingRig(t *testing.T) *rig {
	r := newRig(t)
	pane := r.window()
	for _, claim := range []string{`"State":2`, `"State":1,"Answer":"Yes"`} { // working, then idle
		r.ok("env", `AGENT_STATE_HANDOVER={"Version":2,"Pane":"%1","Agent":"job",`+claim+`}`, "agent-report")
	}
	r.wantState(pane, "idle")
	return r
}

// runInto runs a command line whose standard output is a file.
func (r *rig) runInto(out *os.File, line string) result {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	words := strings.Fields(line)
	var stderr strings.Builder
	command := r.command(ctx, words[0], words[1:]...)
	command.Stdout = out
	command.Stderr = &stderr
	_ = command.Run()
	if ctx.Err() != nil {
		r.t.Errorf("%s did not end", line)
	}
	return result{stderr: stderr.String(), code: command.ProcessState.ExitCode()}
}

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	r := printingRig(t)
	readOnly, err := os.Open(r.write("output", "")) // macOS has no /dev/full
	must(t, err)
	defer readOnly.Close()
	for _, line := range printingCommands {
		got := r.runInto(readOnly, line)
		if got.code != 1 || strings.Count(got.stderr, "could not be written") != 1 {
			t.Errorf("%s: %+v, want exit 1 and one message about the output", line, got)
		}
	}
}

func TestAReaderThatHasLeftGetsNoMessage(t *testing.T) {
	r := printingRig(t)
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	for _, line := range printingCommands {
		got := r.runInto(writer, line)
		if strings.Contains(got.stderr, "pipe") {
			t.Errorf("%s: %+v, want no message about the output", line, got)
		}
	}
}
