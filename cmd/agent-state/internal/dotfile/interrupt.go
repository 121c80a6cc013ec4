package dotfile

import (
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
)

const tempPrefix = ".agent-state-"

var tempName = regexp.MustCompile(`^` + regexp.QuoteMeta(tempPrefix) + `\d{1,10}$`)

// Temporaries returns the files in a folder that are named like those that a killed write leaves.
func Temporaries(folder string) []string {
	var found []string
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type().IsRegular() && tempName.MatchString(entry.Name()) {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	return found
}

// holdSignals puts off Ctrl-C and its like until release is called, so that a write is never left half done.
func holdSignals() (release func()) {
	held := make(chan os.Signal, 1)
	signal.Notify(held, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	return func() {
		if signal.Stop(held); len(held) > 0 {
			_ = syscall.Kill(os.Getpid(), (<-held).(syscall.Signal))
		}
	}
}
