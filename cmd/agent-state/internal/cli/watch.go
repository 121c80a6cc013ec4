package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
)

func (c *commands) watchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "watch",
		Short: "Print a line of JSON for each change, until stopped",
		Long: `Prints a line of JSON for each agent, and then one for each change, until stopped.

Exit status: 0 its reader has closed the pipe, 1 the tmux server has ended.`,
		Example: `  agent-state watch | jq -r --unbuffered '"\(.name) \(.state)"'`,
		RunE: func(command *cobra.Command, _ []string) error {
			agents, err := c.readRoster()
			if err != nil {
				return err
			}
			ctx, stop := context.WithCancel(context.Background())
			defer stop()
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a write fails instead
			go whenUnread(stop)
			err = agents.Watch(ctx, command.OutOrStdout())
			if ctx.Err() != nil {
				return nil
			}
			return err
		},
	}
	addFormatFlag(command, new(string), "json")
	return command
}

// whenUnread calls stop once the reader of standard output has left. The next write, which would tell too, may be hours away.
func whenUnread(stop func()) {
	out := []unix.PollFd{{Fd: int32(unix.Stdout)}}
	for {
		if _, err := unix.Poll(out, -1); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if out[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
		stop()
	}
}
