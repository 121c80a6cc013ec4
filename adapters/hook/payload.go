package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
)

const maxPayload = 16 << 20

// readObject returns as soon as it has a whole JSON object, since an agent may leave the pipe open.
func readObject(stdin io.Reader) (string, error) {
	text := bufio.NewReader(io.LimitReader(stdin, maxPayload))
	_, _ = text.ReadSlice('{') // a byte order mark may come first
	_ = text.UnreadByte()
	var object json.RawMessage
	if json.NewDecoder(text).Decode(&object) != nil || object[0] != '{' {
		return "", errors.New("the payload is not a JSON object, or is over 16 MiB")
	}
	return string(object), nil
}
