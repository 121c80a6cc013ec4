// Command agent-alert delivers one alert, and exits. The heartbeat starts it with --deliver, and agent-state with --test PANE LANG.
// With --listen it is the process that waits for answers from a phone.
package main

import (
	"errors"
	"fmt"
	"os"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core/act/channel"
	"tmux-agent-state/core/act/phone"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/store"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "agent-alert:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	server, _ := store.Current()
	switch {
	case len(args) == 1 && args[0] == "--deliver":
		return channel.Deliver(server, adapters.Load, os.Stdin, os.Stdout)
	case len(args) == 1 && args[0] == "--listen":
		err := phone.Listen(adapters.Load)
		if err != nil {
			errlog.Error("agent-alert", err)
		}
		return err
	case len(args) == 3 && args[0] == "--test":
		return channel.Sample(server, args[1], args[2], os.Stdout)
	}
	return errors.New("this program is started by itself; to try your alerts, run: agent-state alert test")
}
