//go:build live

package live

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

func networkNamespaces() []*syscall.SysProcAttr { return nil }

func raiseLoopback() error { return errors.ErrUnsupported }

// processesIn lists the processes whose program or working directory is in dir.
func processesIn(dir string) []int {
	// lsof fails whenever some file in dir is not open, so only its output counts.
	out, _ := exec.Command("lsof", "-t", "-a", "-d", "cwd,txt", "+D", dir).Output()
	var pids []int
	for field := range strings.FieldsSeq(string(out)) {
		if pid, err := strconv.Atoi(field); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
