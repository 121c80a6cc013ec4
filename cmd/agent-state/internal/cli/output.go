package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/charmbracelet/x/term"
)

// output is where every command prints. It remembers its first error for Run, so a command need not check its writes.
type output struct {
	to  io.Writer
	err error
}

// Write does nothing after an error, so that what was written has no gap in it.
func (o *output) Write(text []byte) (int, error) {
	if o.err != nil {
		return 0, o.err
	}
	var written int
	written, o.err = o.to.Write(text)
	return written, o.err
}

// failure says why output was lost. A reader that has left, as head does, wanted no more, so that is no failure.
func (o *output) failure() error {
	if o.err == nil || errors.Is(o.err, syscall.EPIPE) {
		return nil
	}
	cause := o.err
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathError.Err
	}
	return fmt.Errorf("the command ran, but its output could not be written: %w; check where you send it", cause)
}

// terminalOf returns the terminal that a command's output goes to, or nil.
func terminalOf(out io.Writer) *os.File {
	if own, ok := out.(*output); ok {
		out = own.to
	}
	if file, ok := out.(*os.File); ok && term.IsTerminal(file.Fd()) {
		return file
	}
	return nil
}

func isTerminal(out io.Writer) bool { return terminalOf(out) != nil }

// terminalWidth returns the columns of a command's output, or 0 if that is no terminal.
func terminalWidth(out io.Writer) int {
	file := terminalOf(out)
	if file == nil {
		return 0
	}
	width, _, _ := term.GetSize(file.Fd())
	return width
}
