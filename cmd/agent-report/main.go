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
		fmt.Fprintln(os.Stderr, "agent-report:", core.Line(err.Error()))
		os.Exit(1)
	}
}

func run(args []string) error {
	request, err := read(args)
	server, inside := tmux.Current()
	if !inside && !errors.Is(err, flag.ErrHelp) && !errors.Is(err, errUsage) {
		return nil
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	err = report.Send(ctx, server, request)
	if _, gone := errors.AsType[tmux.GoneError](err); gone && request.Native {
		return nil // an agent's last hooks run after its pane has closed
	}
	return err
}
