// Command agent-alert tells the person of changes that they cannot see. Our other programs start it:
// with a PANE@CHANGED for each change that is due an alert, with nothing to take up what is pending, or with --test PANE.
package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/alert/dispatch"
	"tmux-agent-state/core/errlog"
	"tmux-agent-state/tmux"
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	server, inside := tmux.Current()
	announced, understood := parseChanges(args)
	var err error
	switch ok := false; {
	case inside && len(args) == 2 && args[0] == "--test":
		if ok, err = dispatch.Sample(server, args[1], os.Stdout); !ok && err == nil {
			return 1
		}
	case !understood:
		fmt.Fprintln(os.Stderr, "agent-alert: this program is started by itself; to try your alerts, run: agent-state alert test")
		return 2
	case inside:
		err = dispatch.Run(server, adapters.All, announced)
	}
	if err != nil {
		errlog.Error("agent-alert", err)
		fmt.Fprintln(os.Stderr, "agent-alert:", err)
		return 1
	}
	return 0
}

func parseChanges(args []string) (map[string]core.UnixMicro, bool) {
	changes := map[string]core.UnixMicro{}
	for _, arg := range args {
		pane, text, _ := strings.Cut(arg, "@")
		changed, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, false
		}
		changes[pane] = core.UnixMicro(changed)
	}
	return changes, true
}
