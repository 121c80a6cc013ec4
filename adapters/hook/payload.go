package hook

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/tidwall/gjson"
)

const (
	maxPayload = 16 << 20
	// maxDepth keeps a payload of nothing but brackets from overflowing the stack, which no recover catches.
	maxDepth = 10_000
)

// readPayload returns as soon as it has a whole JSON object, since an agent may leave the pipe open.
func readPayload(ctx context.Context, stdin io.Reader) (string, error) {
	type result struct {
		payload string
		err     error
	}
	done := make(chan result, 1)
	go func() {
		payload, err := readObject(stdin)
		done <- result{payload, err}
	}()
	select {
	case read := <-done:
		return read.payload, read.err
	case <-ctx.Done():
		return "", errors.New("no whole payload came on standard input")
	}
}

func readObject(stdin io.Reader) (string, error) {
	data := make([]byte, 0, 16<<10)
	var object objectEnd
	for {
		if len(data) == cap(data) {
			data = slices.Grow(data, len(data))
		}
		n, err := stdin.Read(data[len(data):cap(data)])
		chunk := data[len(data) : len(data)+n]
		data = data[:len(data)+n]
		if len(data) > maxPayload {
			return "", errors.New("the payload is over 16 MiB")
		}
		if object.reachedIn(chunk) || err != nil {
			if start := slices.Index(data, '{'); start >= 0 && !object.tooDeep && gjson.ValidBytes(data[start:]) {
				return string(data[start:]), nil
			}
			return "", errors.New("the payload is not a JSON object")
		}
	}
}

// objectEnd follows JSON text, chunk by chunk, to where its outermost bracket closes.
type objectEnd struct {
	depth                    int
	quoted, escaped, tooDeep bool
}

func (o *objectEnd) reachedIn(chunk []byte) bool {
	for _, c := range chunk {
		switch {
		case o.escaped:
			o.escaped = false
		case o.quoted:
			o.quoted, o.escaped = c != '"', c == '\\'
		case c == '"':
			o.quoted = true
		case c == '{' || c == '[':
			o.depth++
			o.tooDeep = o.tooDeep || o.depth > maxDepth
		case c == '}' || c == ']':
			o.depth--
			if o.depth == 0 {
				return true
			}
		}
	}
	return false
}
