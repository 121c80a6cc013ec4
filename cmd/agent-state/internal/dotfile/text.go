package dotfile

import (
	"errors"
	"strings"
)

// BOM is the byte-order mark with which some editors begin a UTF-8 file.
const BOM = "\xef\xbb\xbf"

// ErrNotText is for a text that holds a NUL.
var ErrNotText = errors.New("it is saved as UTF-16 or is not text; save it as UTF-8")

// Newline returns the line ending that a text uses.
func Newline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
