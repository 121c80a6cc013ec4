package search

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"tmux-agent-state/core/keep/transcript"
	"tmux-agent-state/core/observe/tail"
)

const (
	// pieceSize is how much of a line is looked at in one go, and maxAbridged how much of a longer one is held.
	pieceSize   = 128 << 10
	maxAbridged = 2 << 20
	// firstLines is how far a file is read in full to see that it has a message.
	firstLines = 200
)

var (
	errNoMessage = errors.New("it holds no message that can be read")
	errNotFile   = errors.New("it is not a file")
	errTooLong   = errors.New("a line that may hold the words is too long to read")
)

// oneLongLine bounds the memory of scans that run side by side.
var oneLongLine sync.Mutex

// scan takes in the messages of a file, until it is done.
func (f *finder) scan(ctx context.Context, from transcript.File) error {
	file, err := tail.Open(from.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		return errNotFile
	}
	lines := bufio.NewReaderSize(cancelable{ctx, file}, pieceSize)
	problem := errNoMessage
	take := func(line []byte) {
		if !errors.Is(problem, errNoMessage) && !f.wants(line, from.JSON) {
			return
		}
		if message, ok := from.Message(string(line)); ok {
			f.read(message.Text)
			if errors.Is(problem, errNoMessage) {
				problem = nil
			}
		}
	}
	for count := 0; !f.done(); count++ {
		if count == firstLines && errors.Is(problem, errNoMessage) {
			problem = nil
		}
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			oneLongLine.Lock()
			long := abridged{finder: f, escaped: from.JSON, seen: make([]bool, len(f.words))}
			err = long.read(line, lines)
			if len(long.text) <= maxAbridged {
				take(long.text)
			} else if long.hasWord {
				problem = errTooLong
			}
			f.buffer = nil
			oneLongLine.Unlock()
		} else {
			take(line)
		}
		if errors.Is(err, io.EOF) {
			return problem
		} else if err != nil {
			return err
		}
	}
	return nil
}

// cancelable is a reader that fails once its context has ended.
type cancelable struct {
	ctx  context.Context
	from io.Reader
}

func (c cancelable) Read(into []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.from.Read(into)
}

// abridged is a long line, such as one with a pasted log or a picture, without the stretches of its strings that add no word.
type abridged struct {
	*finder
	escaped bool
	text    []byte
	// seen says which words the text has of the string that it ends in, and hasWord whether the line has any.
	seen    []bool
	hasWord bool
}

// read takes in a line's first piece and the rest of it.
func (a *abridged) read(piece []byte, lines *bufio.Reader) (err error) {
	a.add(piece)
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		piece, err = lines.ReadSlice('\n')
		a.add(piece)
	}
	return err
}

func (a *abridged) add(piece []byte) {
	if len(piece) > 0 && endsInEscape(a.text) { // its first byte belongs to the piece before
		a.text, piece = append(a.text, piece[0]), piece[1:]
	}
	news := false
	for i, word := range a.words {
		if !a.seen[i] && a.sieves[i].passes(piece) && bytes.Contains(a.fold(piece, a.escaped), word) {
			a.seen[i], a.hasWord, news = true, true, true
		}
	}
	if len(a.text) > maxAbridged {
		return
	}
	// Both ends stay, since a word may lie across two pieces. A byte takes at most six when escaped.
	margin := 6 * (1 + len(longest(a.words)))
	start, end := boundary(piece, margin, 1), boundary(piece, len(piece)-margin, -1)
	switch {
	case a.escaped && hasQuote(piece):
		clear(a.seen)
	case !news && start < end:
		a.text = append(append(a.text, piece[:start]...), ' ')
		piece = piece[end:]
	}
	a.text = append(a.text, piece...)
}

// boundary returns the next place in one direction that lies inside no character and no escape.
func boundary(piece []byte, at, step int) int {
	for ; 5 <= at && at < len(piece); at += step {
		startsEscape := piece[at] == '\\' && piece[at-1] != '\\'
		if startsEscape || utf8.RuneStart(piece[at]) && !slices.Contains(piece[at-5:at], '\\') {
			break
		}
	}
	return at
}

// hasQuote reports whether a JSON string may start or end in a piece.
func hasQuote(piece []byte) bool {
	for {
		head, rest, found := bytes.Cut(piece, []byte{'"'})
		if !found {
			return false
		}
		if !endsInEscape(head) {
			return true
		}
		piece = rest
	}
}

func endsInEscape(text []byte) bool { return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1 }
