// Command agent-report sets a pane's state.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"tmux-agent-state/core"
	"tmux-agent-state/core/report"
	"tmux-agent-state/core/store"
	"tmux-agent-state/tmux"
)

func main() {
	switch err := run(os.Args[1:]); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(help)
	case err != nil:
		fmt.Fprintln(os.Stderr, "agent-report:", core.SanitizeLine(err.Error()))
		os.Exit(1)
	}
}

func run(args []string) error {
	server, inside := store.Current()
	if handed := os.Getenv(core.HandoverVariable); handed != "" {
		return sendForHook(server, handed)
	}
	if buffer := os.Getenv(report.BufferVariable); buffer != "" {
		return receive(server, buffer)
	}
	request, err := parse(args)
	if !inside && !errors.Is(err, errUsage) {
		return nil
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	return report.Send(ctx, server, request, nil)
}
