// Command agent-report sets a pane's state.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/report"
	"tmux-agent-state/tmux"
)

const deadline = 3 * time.Second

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
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	server, inside := tmux.Current()
	if handed := os.Getenv(core.HandoverVariable); handed != "" {
		return sendForHook(ctx, server, handed)
	}
	request, err := parse(args)
	if !inside && !errors.Is(err, errUsage) {
		return nil
	}
	if err != nil {
		return err
	}
	return report.Send(ctx, server, request)
}
