package board

import (
	"bytes"
	"os"
	"sync/atomic"
	"unicode/utf8"
)

// keyboard is the terminal's input. It notes a paste that is not UTF-8, from which Bubble Tea drops bytes in silence.
type keyboard struct {
	*os.File
	// garbled is about the latest paste.
	garbled atomic.Bool
	// partial is the start of a character whose end has not been read yet.
	partial []byte
}

func (k *keyboard) Read(buffer []byte) (int, error) {
	count, err := k.File.Read(buffer)
	rest := append(k.partial, buffer[:count]...)
	for utf8.FullRune(rest) {
		if bytes.HasPrefix(rest, []byte("\x1b[200~")) { // a paste begins
			k.garbled.Store(false)
		}
		char, size := utf8.DecodeRune(rest)
		if char == utf8.RuneError && size == 1 {
			k.garbled.Store(true)
		}
		rest = rest[size:]
	}
	k.partial = rest
	return count, err
}
