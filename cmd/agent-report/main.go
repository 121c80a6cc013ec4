// Command agent-report sets a pane's state.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/report"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
)

func main() {
	err := run(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		err = printHelp()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "agent-report:", core.StripControls(err.Error()))
		os.Exit(1)
	}
}

func printHelp() error {
	_, err := fmt.Fprintf(os.Stdout, help, outcomes())
	if err != nil {
		return fmt.Errorf("the help could not be written: %w; check where you send it", err)
	}
	return nil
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
