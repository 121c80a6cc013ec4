package core

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxLine = 200

// SanitizeLine makes foreign text safe to show: one line of valid UTF-8, at most 200
// characters, with nothing that a terminal would obey. A text that was cut ends in "…".
func SanitizeLine(text string) string {
	line := make([]rune, 0, min(len(text), maxLine))
	for _, r := range strings.TrimSpace(text) {
		if len(line) == maxLine {
			line[maxLine-1] = '…'
			break
		}
		switch {
		case !isControl(r):
			line = append(line, r)
		case len(line) > 0 && line[len(line)-1] != ' ':
			line = append(line, ' ')
		}
	}
	return strings.TrimSpace(string(line))
}

// StripControls is SanitizeLine for text that must not be cut short or moved.
func StripControls(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return ' '
		}
		return r
	}, text)
}

// isControl includes the characters that reorder text, behind which a command could hide its meaning.
func isControl(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// questionEnd is a question mark, and what may follow it: closing signs, an emoji, or a short hint such as (y/n).
var questionEnd = NewPattern(`[?？؟][?？!！*_)）"”」\s\p{So}\x{FE0F}]*([(（\[][^\n()\[\]]{1,30}[)）\]])?\z`)

// TrailingQuestion returns the last sentence of a turn's text if it is a question, else "".
func TrailingQuestion(text string) string {
	const emphasis = "*_` \t\r\n"
	text = strings.TrimRight(text, emphasis)
	tail := text[max(0, len(text)-maxLine):]
	if !strings.ContainsAny(tail, "?？؟") { // which spares most hooks the pattern
		return ""
	}
	mark := questionEnd().FindString(tail)
	if mark == "" {
		return ""
	}
	body, start := strings.TrimSuffix(text, mark), 0
	for _, end := range []string{"\n", ". ", "! ", "? ", "。", "！", "？"} {
		if i := strings.LastIndex(body, end); i >= 0 {
			start = max(start, i+len(end))
		}
	}
	return SanitizeLine(strings.TrimLeft(text[start:], emphasis))
}

// LastLines returns the last n lines of a screen that are not blank.
func LastLines(screen string, n int) string {
	var lines []string
	for line := range strings.Lines(screen) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// Printable removes what a terminal would obey. Line breaks and tabs stay, since code needs them.
func Printable(text string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || unicode.In(r, unicode.Zl, unicode.Zp):
			return '\n'
		case r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return -1
		}
		return r
	}, text), "\n")
}

// Visible returns a text in which whatever a terminal would obey or hide is written out, as <U+202E>. Line breaks and tabs stay.
func Visible(text string) string {
	var shown strings.Builder
	done := 0
	for at, r := range text {
		if ' ' <= r && r < 0x7f || r == '\n' || r == '\t' || unicode.IsGraphic(r) && !isBlankLetter(r) {
			continue
		}
		shown.WriteString(text[done:at])
		fmt.Fprintf(&shown, "<%U>", r)
		done = at + utf8.RuneLen(r)
	}
	return strings.ToValidUTF8(shown.String()+text[done:], "\ufffd")
}

// isBlankLetter reports whether a character looks like a space or like nothing, though a shell takes it for part of a word.
func isBlankLetter(r rune) bool {
	return unicode.In(r, unicode.Zs, unicode.Other_Default_Ignorable_Code_Point) && r != '\u3000'
}
