package install

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	agentstate "tmux-agent-state"
	"tmux-agent-state/core/act/display"
)

// welcome returns the last lines of an install: what was hooked, the keys and what to try.
func (j *job) welcome() string {
	var text strings.Builder
	text.WriteString("Done.")
	if len(j.hooked) > 0 {
		fmt.Fprintf(&text, " Hooked: %s.", strings.Join(slices.Sorted(slices.Values(j.hooked)), ", "))
	} else if j.Found {
		text.WriteString(" No agent was found that needs a hook.")
	}
	keys := j.keys
	if !j.keysRead {
		conf := string(agentstate.Conf)
		for _, own := range tmuxConfs() {
			conf += "\n" + own.Text
		}
		keys = display.ConfiguredKeys(conf)
	}
	for _, key := range keys {
		fmt.Fprintf(&text, "\n  Press %s.", key)
	}
	fmt.Fprintf(&text, "\nIn tmux, give an agent a task and watch its tab, or try these:"+
		"\n  %[1]s demo     # see each mark and the board\n  %[1]s doctor   # check the install", j.typedCommand())
	return text.String()
}

// typedCommand returns what runs the installed agent-state in the person's shell as it is now.
func (j *job) typedCommand() string {
	onPath, _ := exec.LookPath("agent-state")
	switch {
	case LinkedPackage() != "" && sameFile(onPath, Program("agent-state")):
	case !j.ourLink("agent-state"):
		return shellPath(Program("agent-state"))
	case !linksOnPath():
		return "~/.local/bin/agent-state"
	}
	return "agent-state"
}
