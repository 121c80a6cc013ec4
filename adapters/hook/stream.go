package hook

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/requests"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

const (
	maxRetries = 30
	// maxQueued bounds the reports that wait for a tmux that does not answer.
	maxQueued = 64
)

// runStream follows an agent's events, one a line on standard input, until that ends with the agent.
func runStream(agent core.Agent) {
	server, inside := tmux.Current()
	ancestors := proc.Above()
	guard(agent, func() error {
		parent := core.Report{Reporter: core.FromAgent, Owner: core.ProcessID{PID: os.Getppid()}}
		if len(ancestors) > 1 && ancestors[0].IsShell() {
			parent.Owner = core.ProcessID{}
		}
		var self core.Process
		if at := owner(parent, agent, ancestors); at >= 0 {
			self = ancestors[at]
		}
		latest := make(chan queue, 1)
		go guard(agent, func() error { return follow(os.Stdin, agent, agent.Stream(self), transcripts{server}, latest) })
		deliver(latest, func(report core.Report) bool {
			report.Owner, report.At = parent.Owner, core.At(time.Now())
			report.Conversation.ID = cmp.Or(report.Conversation.ID, agent.Restore.SessionIn(self.Args))
			report, placed := place(report, agent, ancestors, server)
			if !inside || !placed {
				return true
			}
			if report.State == core.Blocked { // an answered request must not pass for one that begins alike
				requests.Drop(server, report)
			}
			ctx, cancel := context.WithTimeout(context.Background(), deadline)
			defer cancel()
			succeeded, err := send(ctx, server, agent, report)
			if errors.Is(err, os.ErrNotExist) { // our programs were removed while the agent runs
				return true
			}
			if err != nil {
				errlog.Error(agent.Name+" hook", err)
			}
			return err == nil && succeeded()
		})
		return nil
	})
}

// queue holds the reports that are yet to be sent, oldest first.
type queue []core.Report

// with adds reports. Each takes the place of the one before, unless a turn begins or ends between them: no turn may be lost.
func (q queue) with(reports ...core.Report) queue {
	for _, report := range reports {
		if len(q) > 0 {
			switch last := &q[len(q)-1]; {
			case last.State == report.State || last.State.Active() && report.State.Active():
				q = q[:len(q)-1]
			case last.State == core.Blocked: // the dialog has closed, and only its turn is news
				last.Claim, last.Payload = core.Claim{State: core.Working}, ""
			}
		}
		q = append(q, report)
	}
	return q[max(0, len(q)-maxQueued):]
}

// follow reads events without ever waiting for tmux. It offers the new states, together with those that were not yet taken.
func follow(stdin io.Reader, agent core.Agent, read func(string) (core.Report, bool), kept transcripts, latest chan queue) error {
	defer close(latest)
	var newest *core.Report
	var fresh queue
	replay := false
	lines := bufio.NewReaderSize(stdin, 1<<20)
	for {
		line, err := readLine(lines)
		if mark := gjson.Get(line, "replay"); mark.IsBool() {
			replay = mark.Bool()
		} else if said := gjson.Get(line, "said"); said.IsArray() && gjson.Valid(line) { // it is on disk before a later event is reported
			if err := kept.keep(gjson.Get(line, "session").Str, said.Array(), gjson.Get(line, "gapless").Bool()); err != nil {
				errlog.Error(agent.Name+" hook", err)
			}
		} else if line != "" && gjson.Valid(line) {
			errlog.Payload(agent.Name, line)
			report, ok := read(line)
			if report.Usage.Transcript == "" {
				report.Usage.Transcript = kept.find(report.Conversation.ID)
			}
			if ok && (newest == nil || !same(report, *newest)) {
				if replay { // an earlier adapter has told of these turns
					fresh = nil
				}
				fresh, newest = fresh.with(report), &report
			}
		}
		if err != nil && newest != nil {
			fresh = fresh.with(core.Report{Reporter: core.FromAgent, Headless: newest.Headless})
		}
		// Events that are already at hand may overtake a state, which was then never worth showing.
		if len(fresh) > 0 && (err != nil || lines.Buffered() == 0 && !replay) {
			var waiting queue
			select {
			case waiting = <-latest:
			default:
			}
			latest <- waiting.with(fresh...)
			fresh = nil
		}
		if err != nil {
			return nil
		}
	}
}

func same(a, b core.Report) bool {
	return a.Claim == b.Claim && a.Usage == b.Usage && a.Conversation == b.Conversation && a.Payload == b.Payload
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

// deliver sends the reports in order, and tries a failed one again: no later event may repeat it.
func deliver(latest <-chan queue, send func(core.Report) bool) {
	var waiting queue
	var retry <-chan time.Time
	for failures := 0; ; {
		select {
		case next, open := <-latest:
			if !open {
				if len(waiting) > 1 { // the last has not been tried
					send(waiting[len(waiting)-1])
				}
				return
			}
			waiting = waiting.with(next...)
		case <-retry:
		}
		for len(waiting) > 0 && send(waiting[0]) {
			waiting, failures = waiting[1:], 0
		}
		retry = nil
		if len(waiting) > 0 {
			if failures++; failures < maxRetries {
				retry = time.After(time.Second)
			}
		}
	}
}
