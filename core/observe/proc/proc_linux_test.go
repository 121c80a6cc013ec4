package proc

import (
	"os/exec"
	"testing"
)

func TestAProcessThatHasWrittenLittleDoesNotSpeakForItsTerminal(t *testing.T) {
	command := exec.Command("sh", "-c", "echo hello; read -r _")
	_, _ = command.StdinPipe()
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	if _, err := output.Read(make([]byte, 6)); err != nil {
		t.Fatal(err)
	}
	for least, want := range map[uint64]bool{0: true, 1000: false} {
		if _, known := Output([]int{command.Process.Pid}, "", least); known != want {
			t.Errorf("with at least %d bytes, known is %v", least, known)
		}
	}
}
