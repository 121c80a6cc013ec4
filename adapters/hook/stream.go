package hook

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/errlog"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/tmux"
)

const maxRetries = 30

// Stream follows an agent's events, one a line on standard input, until that ends with the agent.
func Stream(agent core.Agent) {
	server, inside := tmux.Current()
	ancestors := proc.Ancestors(os.Getppid())
	guard(agent, func() error {
		parent := core.Report{Source: core.FromAgent, Owner: core.ProcessID{PID: os.Getppid()}}
		if len(ancestors) > 1 && ancestors[0].IsShell() {
			parent.Owner = core.ProcessID{}
		}
		var self core.Process
		if at := owner(parent, agent, ancestors); at >= 0 {
			self = ancestors[at]
		}
		latest := make(chan core.Report, 1)
		go guard(agent, func() error { return follow(os.Stdin, agent, agent.Stream(self), latest) })
		deliver(latest, func(report core.Report) bool {
			report.Owner, report.At = parent.Owner, core.At(time.Now())
			report, placed := place(report, agent, ancestors, server)
			if !inside || !placed {
				return true
			}
			ctx, cancel := context.WithTimeout(context.Background(), deadline)
			defer cancel()
			succeeded, err := send(ctx, server, agent, report)
			if err != nil {
				errlog.Error(agent.Name+" hook", err)
			}
			return err == nil && succeeded()
		})
		return nil
	})
}

// follow reads events without ever waiting for tmux. It offers each new state, in place of one that was not yet taken.
func follow(stdin io.Reader, agent core.Agent, read func(string) (core.Report, bool), latest chan core.Report) error {
	defer close(latest)
	offer := func(report core.Report) {
		select {
		case <-latest:
		default:
		}
		latest <- report
	}
	var newest, offered *core.Report
	lines := bufio.NewReaderSize(stdin, 1<<20)
	for {
		line, err := readLine(lines)
		if line != "" && gjson.Valid(line) {
			errlog.Payload(agent.Name, line)
			if report, ok := read(line); ok {
				newest = &report
			}
		}
		if err != nil {
			if newest != nil {
				offer(core.Report{Source: core.FromAgent, Headless: newest.Headless})
			}
			return nil
		}
		// States that are overtaken by events already at hand, as in a replay, were never worth showing.
		if lines.Buffered() == 0 && newest != nil && (offered == nil || newest.Claim != offered.Claim || newest.Usage != offered.Usage || newest.Conversation != offered.Conversation) {
			offer(*newest)
			offered = newest
		}
	}
}

// readLine returns "" for a line that does not fit the reader's buffer.
func readLine(lines *bufio.Reader) (string, error) {
	line, err := lines.ReadSlice('\n')
	for errors.Is(err, bufio.ErrBufferFull) {
		line = nil
		_, err = lines.ReadSlice('\n')
	}
	return string(line), err
}

// deliver sends each report, and tries a failed one again until a newer one comes: no later event may repeat it.
func deliver(latest <-chan core.Report, send func(core.Report) bool) {
	var report core.Report
	var retry <-chan time.Time
	for failures := 0; ; {
		select {
		case next, open := <-latest:
			if !open {
				return
			}
			report = next
		case <-retry:
		}
		retry, failures = nil, failures+1
		if send(report) {
			failures = 0
		} else if failures < maxRetries {
			retry = time.After(time.Second)
		}
	}
}
