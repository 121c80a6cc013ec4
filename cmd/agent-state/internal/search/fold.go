package search

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// foldRune goes by way of the capital, which a letter such as σ and ς shares.
func foldRune(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// folded is foldRune for the first plane.
var folded = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for r := range table {
		table[r] = uint16(foldRune(rune(r)))
	}
	return &table
})

// fold returns a text in one case, character for character, in the room of buffer. If escaped, it undoes JSON's escapes too.
// Most of a transcript may pass here, so ASCII goes eight bytes at a time.
func fold(buffer, text []byte, escaped bool) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	table := folded()
	room := 3*len(text) + 8 // a stray byte becomes U+FFFD
	out := slices.Grow(buffer[:0], room)[:room]
	from, to := 0, 0
	for from < len(text) {
		if from+8 <= len(text) {
			eight := binary.LittleEndian.Uint64(text[from:])
			low := eight &^ highs
			capitals := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) & highs
			binary.LittleEndian.PutUint64(out[to:], eight|capitals>>2)
			others := (eight | ^(low ^ '\\'*ones + 0x7f*ones)) & highs // not ASCII, or a backslash
			if others == 0 {
				from += 8
				to += 8
				continue
			}
			plain := bits.TrailingZeros64(others) / 8
			from += plain
			to += plain
		}
		for more := true; more; more = from < len(text) && (text[from] >= utf8.RuneSelf || text[from] == '\\') {
			r, size := rune(text[from]), 1
			if r == '\\' && escaped {
				r, size = unescape(text[from:])
			} else if r >= utf8.RuneSelf {
				r, size = utf8.DecodeRune(text[from:])
			}
			if int(r) < len(table) {
				r = rune(table[r])
			} else {
				r = foldRune(r)
			}
			from += size
			to = len(utf8.AppendRune(out[:to], r))
		}
	}
	return out[:to]
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape reads the escape that a text starts with. A broken one is a plain backslash.
func unescape(text []byte) (r rune, size int) {
	if len(text) > 1 && escapes[text[1]] != 0 {
		return rune(escapes[text[1]]), 2
	}
	r = codeUnit(text)
	if r < 0 {
		return '\\', 1
	}
	if utf16.IsSurrogate(r) {
		if pair := utf16.DecodeRune(r, codeUnit(text[6:])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

// codeUnit reads \uXXXX, or returns -1.
func codeUnit(text []byte) (unit rune) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return -1
	}
	for _, digit := range text[2:6] {
		switch letter := digit | 0x20; {
		case '0' <= digit && digit <= '9':
			unit = unit<<4 | rune(digit-'0')
		case 'a' <= letter && letter <= 'f':
			unit = unit<<4 | rune(letter-'a'+10)
		default:
			return -1
		}
	}
	return unit
}
