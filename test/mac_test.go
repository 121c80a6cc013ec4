package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// macVariable holds the folder of the built programs, in the run that TestLikeAMac starts.
const macVariable = "AGENT_STATE_TEST_LIKE_A_MAC"

func likeAMac() bool { return os.Getenv(macVariable) != "" }

// standInForAMac leaves afplay as the only stand-in for a player. osascript and open write how they were run in ~/mac.
func (r *rig) standInForAMac() {
	must(r.t, os.RemoveAll(r.root+"/bin/pw-play"))
	for _, name := range []string{"osascript", "open"} {
		r.script(name, `echo "`+name+` $*" >>~/mac`)
	}
}

// macSample is the tests that lean most on the shell, on descriptors and on outside programs.
var macSample = map[string]func(*testing.T){
	"profile": testTheProfileOfAMac,
	"marks":   TestEachStateHasItsMark,
	"text":    TestAMessageStaysText,
	"claude":  TestClaudeApprovedThenFinished,
	"reply":   TestReplyListsTheOptionsAndSendsOneKey,
	"keys":    TestKeysSetAfterTheFileWorkFromAnOddPath,
	"paths":   TestPathsWithSpacesAndQuotesWork,
	"missing": TestAMissingProgramIsHarmlessAndDoctorReportsIt,
	"desktop": TestTheProgramsOfMacOSGetTheTextAsArguments,
}

// TestLikeAMac runs itself again in a mount namespace, with bash as sh and 256 descriptors, and there runs the sample.
func TestLikeAMac(t *testing.T) {
	if likeAMac() {
		for name, test := range macSample {
			t.Run(name, test)
		}
		return
	}
	t.Parallel()
	sh, _ := filepath.EvalSymlinks("/bin/sh")
	bash, err := exec.LookPath("bash")
	if runtime.GOOS != "linux" || err != nil || !slices.Contains([]string{"sh", "dash", "bash"}, filepath.Base(sh)) {
		t.Skip("the profile needs Linux, bash, and a /bin/sh that is only a shell")
	}
	inProfile := func(words ...string) (string, error) {
		command := exec.Command("bwrap", append([]string{
			"--dev-bind", "/", "/", "--ro-bind", bash, sh, "/bin/sh", "-c", `ulimit -n 256 && exec "$@"`, "sh",
		}, words...)...)
		command.Env = append(os.Environ(), macVariable+"="+built)
		printed, err := command.CombinedOutput()
		return string(printed), err
	}
	if printed, err := inProfile("true"); err != nil {
		t.Skipf("bwrap is missing, or this system allows no namespaces: %v %s", err, printed)
	}
	self, err := os.Executable()
	must(t, err)
	printed, err := inProfile(self, "-test.run=^TestLikeAMac$", "-test.v", "-test.parallel=4", "-test.timeout=5m")
	if err != nil || strings.Count(printed, "--- PASS: TestLikeAMac/") < len(macSample) {
		t.Errorf("%v\n%s", err, printed)
	}
}

func testTheProfileOfAMac(t *testing.T) {
	r := newRig(t)
	r.tmux("run-shell", `echo "${BASH_VERSION:+bash} $(ulimit -n)" >~/shell`)
	r.wantFile("shell", "bash 256\n")
	r.configure("[alerts]\ndesktop = true")
	mentions(t, r.ok("agent-state", "alert", "test"), "ok (afplay", "unconfirmed (osascript)", "Script Editor")
	mentions(t, r.read("mac"), "display notification")
}

func TestATerminalIsRaisedThoughAutomationIsRefused(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ terminal, osascript, want string }{
		{"iTerm.app", "exit 1", "com.googlecode.iterm2"},
		{"Apple_Terminal", "sleep 600", "com.apple.Terminal"}, // macOS is still asking
	} {
		t.Run(test.terminal, func(t *testing.T) {
			r := newRig(t)
			r.standInForAMac()
			r.script("osascript", test.osascript)
			pane, c := r.waiter("main", "api", "idle", 1), r.attach("main", "TERM_PROGRAM="+test.terminal)
			mentions(t, r.focusFromOutside(pane).stderr, "Automation")
			c.wantAt("main", pane)
			r.wantFile("mac", "open -b "+test.want+"\n")
		})
	}
}
