// Package transcript turns an agent's record of a conversation into plain text, and keeps that text in files.
package transcript

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
	"tmux-agent-state/tmux"
)

// whoScreen marks text that was taken from a pane.
const whoScreen core.Who = "screen"

const (
	maxLine = 16 << 20
	tooLong = "agent-state left out a line of more than 16 MiB here. It is still in the agent's own record."
)

var headings = map[core.Who]string{core.WhoPrompt: "User", core.WhoAnswer: "Assistant", core.WhoError: "Error", whoScreen: "Screen"}

// Print writes a pane's conversation. If the agent's record gives no message, it writes the screen and the scrollback.
func Print(out io.Writer, server tmux.Server, agent core.Agent, pane core.Pane) error {
	buffered := bufio.NewWriter(out)
	err := Each(server, agent, pane, func(message core.Message) error {
		text := message.Text + "\n"
		if message.Who != whoScreen {
			text = render(message)
		}
		_, err := buffered.WriteString(text)
		return err
	})
	return cmp.Or(buffered.Flush(), err)
}

// Each hands over the messages that Print writes. The screen is one message.
func Each(server tmux.Server, agent core.Agent, pane core.Pane, take func(core.Message) error) error {
	source, seen := record{path: recordPath(agent, pane), message: agent.Message}, map[key]bool{}
	err := source.read(func(id key, message core.Message) error {
		if seen[id] {
			return nil
		}
		seen[id] = true
		return take(message)
	})
	if len(seen) > 0 {
		return err
	}
	text, err := Screen(context.Background(), server, pane)
	if err == nil {
		err = take(core.Message{Who: whoScreen, Text: text})
	}
	return err
}

// recordPath returns "" for an agent that keeps no record, or keeps it on another machine.
func recordPath(agent core.Agent, pane core.Pane) string {
	if agent.Transcript == nil {
		return ""
	}
	return agent.Transcript(pane, proc.EnvOr(pane.Owner.PID, os.Getenv))
}

// Screen returns a pane's screen and scrollback, safe to print.
func Screen(ctx context.Context, server tmux.Server, pane core.Pane) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	text, err := server.Run(ctx, tmux.Command{"capture-pane", "-p", "-J", "-S", "-", "-t", pane.ID})
	if err != nil {
		return "", fmt.Errorf("read pane %s: %w", pane.ID, err)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return core.Printable(strings.Join(lines, "\n")), nil
}

func render(message core.Message) string {
	heading := headings[message.Who]
	if message.At != 0 {
		heading += ", " + message.At.Time().Format(time.RFC3339)
	}
	return "## " + heading + "\n\n" + message.Text + "\n\n"
}

// key tells one message from another. Keys are stored, so the way in which they are made is part of the format.
type key uint64

func keyOf(parts ...string) key {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return key(binary.BigEndian.Uint64(sum[:]))
}

// record is an agent's JSONL file, and how far it has been read.
type record struct {
	path    string
	message func(line string) (core.Message, bool)
	info    os.FileInfo
	offset  int64
	// before is the bytes just before offset. They show whether the file was rewritten.
	before string
	last   core.Message
}

// changed reports whether a read could find something new.
func (r *record) changed() bool {
	info, err := os.Stat(r.path)
	return err == nil && (!os.SameFile(info, r.info) || info.Size() != r.info.Size() || !info.ModTime().Equal(r.info.ModTime()))
}

func (r *record) rewind() { *r = record{path: r.path, message: r.message} }

// read yields the messages that follow the last read, safe to print. One may come again, with the same key.
// It holds one line at a time.
func (r *record) read(yield func(key, core.Message) error) error {
	file, err := tail.Open(r.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	before := make([]byte, len(r.before))
	if _, _ = file.ReadAt(before, r.offset-int64(len(before))); string(before) != r.before || !os.SameFile(info, r.info) {
		r.rewind()
	}
	r.info = info
	lines := bufio.NewReaderSize(io.NewSectionReader(file, r.offset, info.Size()-r.offset), 64<<10)
	for {
		line, size, err := readLine(lines)
		message, ok := r.message(line)
		if size > maxLine {
			message, ok = core.Message{Who: core.WhoError, Text: tooLong}, true
		}
		if ok {
			if err := r.pass(message, yield); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) { // a line with no end is read again next time
			return nil
		} else if err != nil {
			return err
		}
		r.offset += size
		r.before = strings.Clone(line[max(0, len(line)-256):])
	}
}

// readLine returns the next line and its size. A line of more than maxLine bytes is passed over, and comes as "".
func readLine(lines *bufio.Reader) (line string, size int64, err error) {
	var parts []string
	for {
		part, err := lines.ReadSlice('\n')
		size += int64(len(part))
		if size > maxLine {
			parts = nil
		} else {
			parts = append(parts, string(part))
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return strings.Join(parts, ""), size, err
		}
	}
}

// pass yields a message, or only what it adds if it repeats the one before.
func (r *record) pass(message core.Message, yield func(key, core.Message) error) error {
	place := message.ID
	if place == "" && message.At != 0 {
		place = fmt.Sprint("time ", int64(message.At))
	} else if place == "" {
		place = fmt.Sprint("offset ", r.offset)
	}
	id, last := keyOf(string(message.Who), place, message.Text), r.last
	r.last = message
	if message.ID != "" && message.ID == last.ID {
		message.Text = strings.TrimPrefix(message.Text, last.Text)
	}
	if message.Text = core.Printable(message.Text); message.Text == "" {
		return nil
	}
	return yield(id, message)
}
