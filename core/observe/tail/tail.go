// Package tail reads either end of a file of lines, at a cost that does not grow with the file.
package tail

import (
	"bufio"
	"io"
	"iter"
	"os"
	"strings"
	"syscall"
)

// Lines yields, last first, the lines that begin within limit bytes of the
// file's end. A file that cannot be read has none.
func Lines(path string, limit int64) iter.Seq[string] {
	return func(yield func(string) bool) {
		file, err := Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		end, err := file.Seek(0, io.SeekEnd)
		if err != nil {
			return
		}
		floor, rest := max(0, end-limit), ""
		for size := int64(32 << 10); end > floor; size *= 2 {
			block := make([]byte, min(size, end-floor))
			end -= int64(len(block))
			if _, err := file.ReadAt(block, end); err != nil {
				return
			}
			rest = string(block) + rest
			for i := strings.LastIndexByte(rest, '\n'); i >= 0; i = strings.LastIndexByte(rest, '\n') {
				if line := rest[i+1:]; line != "" && !yield(line) {
					return
				}
				rest = rest[:i]
			}
		}
		if floor == 0 && rest != "" {
			yield(rest)
		}
	}
}

// Head yields the lines of a file's first limit bytes, in order. The last may be cut short.
func Head(path string, limit int64) iter.Seq[string] {
	return func(yield func(string) bool) {
		file, err := Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		lines := bufio.NewScanner(io.NewSectionReader(file, 0, limit))
		lines.Buffer(nil, int(limit)+1)
		for lines.Scan() && yield(lines.Text()) {
		}
	}
}

// Open opens a file to read, and does not wait for a FIFO's writer.
func Open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }
