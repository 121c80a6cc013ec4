package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
)

// asker puts questions to the person. Each gives up when ctx ends.
type asker struct {
	out   io.Writer
	in    *os.File
	lines *bufio.Scanner
}

func newAsker(in *os.File, out io.Writer) *asker { return &asker{out, in, bufio.NewScanner(in)} }

// confirm takes an empty line for no, and returns io.EOF if nobody answers.
func (a *asker) confirm(ctx context.Context, question string) (bool, error) {
	for {
		fmt.Fprint(a.out, question, " [y/N] ")
		answer, err := a.await(ctx, a.line)
		if err != nil || !term.IsTerminal(a.in.Fd()) {
			fmt.Fprintln(a.out)
		}
		switch strings.ToLower(answer) {
		case "y", "yes":
			return true, nil
		case "", "n", "no":
			return false, err
		}
	}
}

// secret reads a line that the terminal does not show.
func (a *asker) secret(ctx context.Context, question string) (string, error) {
	fmt.Fprint(a.out, question, " (it is not shown): ")
	defer fmt.Fprintln(a.out)
	state, err := term.GetState(a.in.Fd())
	if err != nil {
		return a.await(ctx, a.scan)
	}
	defer term.Restore(a.in.Fd(), state) //nolint:errcheck // for Ctrl+C, after which ReadPassword never returns
	return a.await(ctx, func() (string, error) {
		typed, err := term.ReadPassword(a.in.Fd())
		return string(typed), err
	})
}

// line goes on with the terminal when a pipe has run out, since that may have brought only a token.
func (a *asker) line() (string, error) {
	text, err := a.scan()
	if !errors.Is(err, io.EOF) || term.IsTerminal(a.in.Fd()) {
		return text, err
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return "", io.EOF
	}
	a.in, a.lines = terminal, bufio.NewScanner(terminal)
	return a.scan()
}

func (a *asker) scan() (string, error) {
	if !a.lines.Scan() {
		return "", io.EOF
	}
	return a.lines.Text(), nil
}

func (a *asker) await(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		return strings.TrimSpace(strings.TrimPrefix(text, dotfile.BOM)), err
	}
}
