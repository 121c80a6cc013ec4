package doctor

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	agentstate "tmux-agent-state"
	"tmux-agent-state/cmd/agent-state/internal/install"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/plumbing/paths"
)

const reinstall = "run ./install.sh again, in the source or in a release archive"

func (r *Report) checkPrograms() {
	missing := slices.DeleteFunc(install.Programs(), func(name string) bool {
		_, err := exec.LookPath(install.Program(name))
		return err == nil
	})
	linked := install.LinkedPackage()
	own, packaged := paths.Package()
	switch conf, err := os.ReadFile(install.ConfPath()); {
	case err != nil && packaged:
		r.fail("programs", "the package is not set up for you: there is no "+install.ConfPath(), "agent-state install --found")
	case err != nil:
		r.fail("programs", "not installed: there is no "+install.ConfPath(), "run ./install.sh, or: agent-state install")
	case linked != "" && len(missing) > 0:
		r.fail("programs", fmt.Sprintf("missing from the package in %s: %s", linked, strings.Join(missing, ", ")),
			"install the package again if it was removed, then: agent-state install")
	case linked != "" && string(conf) == install.PackageConf(linked):
		r.ok("programs", "run in place from the package in "+linked)
	case linked == "" && packaged:
		r.warn("programs", "the copies in "+paths.Data()+" are in use, and the package's upgrades do not reach them", own+"/bin/agent-state install")
	case len(missing) > 0:
		r.fail("programs", fmt.Sprintf("missing from %s: %s", install.Program(""), strings.Join(missing, ", ")), reinstall)
	case !bytes.Equal(conf, agentstate.Conf):
		r.warn("programs", install.ConfPath()+" was edited, or is another version's", "agent-state install")
	default:
		r.ok("programs", paths.Data())
	}
}

func (r *Report) checkOldVersion(agents []core.Agent) {
	if traces := install.OldTraces(agents); len(traces) > 0 {
		r.fail("old version", "the shell version still runs, from "+strings.Join(traces, ", "),
			"agent-state install --migrate, with the flags of those agents or --all")
	}
}

// checkState finds what a run under sudo leaves behind. The programs that write there say nothing when they cannot.
func (r *Report) checkState() {
	files, folders := install.StateFiles()
	nearest := paths.State() // where it is missing, it must be possible to make it
	for unix.Access(nearest, unix.F_OK) != nil && nearest != "/" {
		nearest = filepath.Dir(nearest)
	}
	for _, path := range slices.Concat([]string{nearest}, folders, files) {
		if err := unix.Access(path, unix.R_OK|unix.W_OK); err != nil && !os.IsNotExist(err) {
			r.warn("state", "you cannot write "+path+", so what belongs there is not recorded",
				fmt.Sprintf(`sudo chown "$USER" %[1]q && chmod u+rw %[1]q`, path))
			if path == nearest {
				return
			}
		}
	}
	if !slices.ContainsFunc(r.Checks, func(check Check) bool { return check.Name == "state" }) {
		r.ok("state", paths.State())
	}
}

// checkLog shows the last few different errors of the past day.
func (r *Report) checkLog() {
	const shown, recent = 3, 24 * time.Hour
	older, _ := os.ReadFile(errlog.Path() + ".1")
	log, _ := os.ReadFile(errlog.Path())
	var seen []string
	for _, line := range slices.Backward(strings.Split(string(older)+string(log), "\n")) {
		stamp, text, _ := strings.Cut(line, " ")
		if strings.Contains(text, "ignored a second tap") { // people tap twice, and that is no error
			continue
		}
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && time.Since(at) < recent && len(seen) < shown && !slices.Contains(seen, text) {
			seen = append(seen, text)
			r.warn("log", fmt.Sprintf("%s (%s)", text, ago(at)), "if it keeps coming, see "+errlog.Path())
		}
	}
	if len(seen) == 0 {
		r.ok("log", "no errors in the past day")
	}
}
