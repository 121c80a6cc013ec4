// Command agent-heartbeat corrects what hooks miss. tmux and agent-report start it; nobody else needs to.
package main

import (
	"fmt"
	"os"
	"slices"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core/errlog"
	"tmux-agent-state/core/heartbeat"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

func main() {
	server, inside := tmux.Current()
	if !inside {
		return
	}
	var err error
	switch args := slices.Concat(os.Args[1:], []string{"", ""}); args[0] {
	case "":
		err = wake.Call(server, wake.Sweep)
	case "--look":
		err = wake.Call(server, wake.Look)
	case "--run":
		err = heartbeat.Run(server, adapters.All, wake.Reason(args[1]))
	case "--load":
		err = heartbeat.Load(server, adapters.All)
	case "--wrap":
		err = heartbeat.Wrap(server)
	default:
		fmt.Fprintln(os.Stderr, "agent-heartbeat: tmux runs this program by itself; see agent-state --help")
		os.Exit(2)
	}
	if err != nil {
		errlog.Error("agent-heartbeat", err)
		fmt.Fprintln(os.Stderr, "agent-heartbeat:", err)
		os.Exit(1)
	}
}
