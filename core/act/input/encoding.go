package input

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// CheckEncoding refuses a text that is not UTF-8, which would reach the model garbled.
func CheckEncoding(text string) error {
	if isUTF16(text) {
		return errors.New("the text looks like UTF-16, not UTF-8; convert it, as with: iconv -f UTF-16 -t UTF-8")
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) {
			return fmt.Errorf("line %d of the text is not UTF-8; convert it, as with: iconv -f ENCODING -t UTF-8", number)
		}
	}
	return nil
}

// isUTF16 also knows a text with no byte order mark, which may be valid UTF-8: in most alphabets, every
// other byte is then a control character.
func isUTF16(text string) bool {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return true
	}
	var controls [2]int // at even and at odd places
	for i := range len(text) {
		if text[i] < '\t' || text[i] > '\r' && text[i] < '\x1b' {
			controls[i%2]++
		}
	}
	most := max(controls[0], controls[1])
	return most > 0 && 3*most >= len(text)/2
}
