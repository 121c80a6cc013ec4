package input

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tmux-agent-state/core"
)

// afterEmoji are the cells behind a composed emoji. Where an agent and tmux disagree on its width, old letters stay there.
var afterEmoji = core.NewPattern(`(\x{200d}.|[\x{fe0f}\x{1f3fb}-\x{1f3ff}])[!-~]{1,6}`)

// pasted is a text that we have put in an input box, in the forms in which it is compared with the screen.
// The box may wrap, scroll or fold it, and a terminal may lose characters outside ASCII, but neither adds any.
type pasted struct {
	ascii, letters, ending string
	folded                 core.Pattern
	isCommand              bool
}

func newPasted(text string, folded core.Pattern) pasted {
	return pasted{
		ascii: ascii(text), letters: letters(text), ending: ending(text), folded: folded, isCommand: slashCommand.Match(text),
	}
}

// covers reports whether a box holds some of the text, and nothing else.
func (p pasted) covers(box string) bool {
	pieces := p.pieces(box)
	for _, piece := range pieces {
		if !strings.Contains(p.ascii, ascii(piece)) {
			return false
		}
	}
	return box != "" && isAmong(letters(strings.Join(pieces, "")), p.letters)
}

// fills reports whether a box holds the text up to its end, and nothing else.
func (p pasted) fills(box string) bool {
	pieces, unfolded := p.pieces(box), p.folded.Split(box)
	last := pieces[len(pieces)-1]
	lastLetters := letters(last)
	if len(unfolded) == 1 { // what follows a fold must match exactly, since the fold could hide any letter
		_, size := utf8.DecodeLastRuneInString(lastLetters)
		lastLetters = lastLetters[len(lastLetters)-size:]
	}
	return p.covers(box) && strings.HasSuffix(p.ascii, ascii(last)) && strings.HasSuffix(p.letters, lastLetters) &&
		isAmong(ending(last), p.ending)
}

// pieces are the stretches of a box that should be the text's own.
func (p pasted) pieces(box string) (pieces []string) {
	for _, piece := range p.folded.Split(box) {
		pieces = append(pieces, afterEmoji.Split(piece)...)
	}
	return pieces
}

// isAmong reports whether all has the characters of some, in their order.
func isAmong(some, all string) bool {
	for _, r := range some {
		at := strings.IndexRune(all, r)
		if at < 0 {
			return false
		}
		all = all[at+utf8.RuneLen(r):]
	}
	return true
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// letters keeps the letters and digits of every script.
func letters(text string) string { return keep(text, isLetter) }

func ascii(text string) string {
	return keep(text, func(r rune) bool { return r < utf8.RuneSelf && isLetter(r) })
}

// ending keeps the punctuation, emoji and accents behind the last letter, but not what a box draws, such as a scroll bar.
func ending(text string) string {
	return keep(text[len(strings.TrimRightFunc(text, func(r rune) bool { return !isLetter(r) })):], func(r rune) bool {
		drawn := r >= '─' && r <= '▟' || r == unicode.ReplacementChar || unicode.Is(unicode.Variation_Selector, r)
		return unicode.In(r, unicode.Punct, unicode.Symbol, unicode.Mark) && !drawn
	})
}

// keep filters a text's characters. It first takes accented letters apart, since some agents put them together.
func keep(text string, wanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, norm.NFD.String(text))
}
