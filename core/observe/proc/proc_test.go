package proc

import (
	"os"
	"testing"
)

func TestAnEnvironmentThatCannotBeReadIsNotOurs(t *testing.T) {
	const nobody = 1 << 23 // higher than any pid
	t.Setenv("SSH_TTY", "/dev/pts/1")
	if OverSSH(nobody) {
		t.Error("our own login was taken for that of another process")
	}
	if got := EnvOr(nobody, os.Getenv)("SSH_TTY"); got != "/dev/pts/1" {
		t.Errorf("the fallback gives %q", got)
	}
}
