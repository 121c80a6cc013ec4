//go:build live

package live

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// A running Go program cannot enter a user namespace, so the test binary
// starts itself again for each scenario and tells the copy its part.
const (
	traceVariable    = "LIVE_TRACE"
	isolatedVariable = "LIVE_ISOLATED"
)

// tracePath is set only in the copy that plays a scenario.
var tracePath = os.Getenv(traceVariable)

func TestMain(m *testing.M) {
	if os.Getenv(isolatedVariable) != "" {
		if err := raiseLoopback(); err != nil {
			fmt.Fprintln(os.Stderr, "raise loopback:", err)
			os.Exit(1)
		}
	}
	m.Run()
}

// isolation is the first way to cut off the network that works here, or nil.
var isolation = sync.OnceValue(func() *syscall.SysProcAttr {
	for _, namespaces := range networkNamespaces() {
		if self(namespaces, "^$").Run() == nil {
			return namespaces
		}
	}
	return nil
})

// playIsolated runs the calling test in a copy of this process, which leaves its trace at path.
func playIsolated(t *testing.T, path string) {
	if isolation() == nil {
		if *mustIsolate {
			t.Fatal("no network namespace: that needs Linux, and root or user namespaces")
		}
		t.Log("no network namespace: the agent can reach the network")
	}
	cmd := self(isolation(), "^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	cmd.Env = append(cmd.Env, traceVariable+"="+path)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("the scenario did not reach its end: %v\n%s", err, out)
	}
}

// self returns a command that runs the matching tests with this suite's own flags.
func self(namespaces *syscall.SysProcAttr, pattern string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run="+pattern)
	flag.Visit(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") {
			cmd.Args = append(cmd.Args, "-"+f.Name+"="+f.Value.String())
		}
	})
	cmd.Env, cmd.SysProcAttr = os.Environ(), namespaces
	if namespaces != nil {
		cmd.Env = append(cmd.Env, isolatedVariable+"=1")
	}
	return cmd
}
