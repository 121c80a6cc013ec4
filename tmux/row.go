package tmux

import (
	"iter"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Titles, names and paths may hold any character, so rows and fields are set apart by words that they cannot guess.
var (
	nonce     = strconv.FormatUint(rand.Uint64N(1<<40), 36)
	separator = "<" + nonce + "|"
	rowEnd    = "<" + nonce + ">"
	queryEnd  = "<" + nonce + "."
)

// row returns a format that prints a kind and then the value of each field.
func row(kind string, fields ...string) string {
	return kind + separator + "#{" + strings.Join(fields, "}"+separator+"#{") + "}" + rowEnd
}

// rows yields the kind and the fields of each row that tmux has printed.
func rows(text string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for row := range strings.SplitSeq(text, rowEnd) {
			// The copy keeps a field that someone holds on to from holding the whole answer in memory.
			f := strings.Split(strings.Clone(strings.TrimPrefix(row, "\n")), separator)
			if !yield(f[0], f[1:]) {
				return
			}
		}
	}
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
