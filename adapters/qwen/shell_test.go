package qwen

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOnlyAShellOfTheChatCountsAndOnlyWhileItRuns(t *testing.T) {
	shell, chat := exec.Command("sleep", "60"), filepath.Join(t.TempDir(), "chat.jsonl")
	if err := shell.Start(); err != nil {
		t.Fatal(err)
	}
	if hasShell(os.Getpid(), chat) {
		t.Error("a child that the chat does not tell of counts")
	}
	line := fmt.Sprintf(`{"toolCallResult":{"resultDisplay":"Background shell bg_786d24d2 started (pid %d)."}}`, shell.Process.Pid)
	if err := os.WriteFile(chat, []byte(line), 0o600); err != nil || !hasShell(os.Getpid(), chat) {
		t.Error("the shell does not count", err)
	}
	_ = shell.Process.Kill()
	_ = shell.Wait()
	if hasShell(os.Getpid(), chat) {
		t.Error("the shell counts after its end")
	}
}
