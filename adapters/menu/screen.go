// Package menu holds what the agents' dialogs have in common: lines, rules, and lists with a mark.
package menu

import (
	"slices"
	"strings"

	"tmux-agent-state/core"
)

// escapes are what capture-pane -e adds to the text: colours, links and shifts of character set.
var escapes = core.NewPattern(`\x1b\[[0-9;:]*m|\x1b\][^\x1b\n]*\x1b\\|[\x00-\x08\x0b-\x1f\x7f]`)

// Lines returns a screen's lines without colours and trailing spaces, down to the last that is not blank.
func Lines(screen string) []string {
	if strings.ContainsFunc(screen, isControl) { // most screens have none, and the pattern is the slowest part of reading one
		screen = escapes().ReplaceAllString(screen, "")
	}
	lines := strings.Split(strings.TrimRight(screen, " \n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

func isControl(r rune) bool { return r < ' ' && r != '\n' || r == '\x7f' }

// Last returns the index of the last line that matches, or -1.
func Last(lines []string, matches func(string) bool) int {
	for i, line := range slices.Backward(lines) {
		if matches(line) {
			return i
		}
	}
	return -1
}

// IsRule reports whether a line is a solid rule from the screen's left edge.
func IsRule(line string) bool { return strings.HasPrefix(line, "────") }

// Text returns the lines that say something, trimmed.
func Text(lines []string) []string {
	var text []string
	for _, line := range lines {
		if strings.Trim(line, " ─╌╭╮╰╯") != "" {
			text = append(text, strings.TrimSpace(line))
		}
	}
	return text
}

// Columns splits a line at each gap of two spaces or more.
func Columns(line string) []string { return Text(strings.Split(line, "  ")) }

// Join makes one line of several, with single spaces.
func Join(lines []string) string { return strings.Join(strings.Fields(strings.Join(lines, " ")), " ") }

// Command returns the shell command that a dialog's text ends in, from its "$ " on.
func Command(text []string) (string, bool) {
	at := slices.IndexFunc(text, func(line string) bool { return strings.HasPrefix(line, "$ ") })
	if at < 0 {
		return "", false
	}
	return strings.TrimPrefix(Join(text[at:]), "$ "), true
}

// hint is the shape of a key hint, whichever key it names: "esc to cancel", "enter select", "ctrl+q back".
var hint = core.NewPattern(`(?i)\S+ (to )?(cancel|confirm|select|submit|amend|answer|navigate|continue|back|skip|save|edit|quit)\b`)

var numbered = core.NewPattern(`\A\W*\d\. `)

// CutHints splits off a last paragraph of key hints, as one line. There may be none: a key that is unbound has no hint.
func CutHints(lines []string) (above []string, hints string) {
	foot := Last(lines, func(line string) bool { return line == "" }) + 1
	isOption := func(line string) bool { return strings.Contains(line, " 1. ") || strings.Contains(line, " 2. ") }
	if last := len(lines) - 1; slices.ContainsFunc(lines[foot:], isOption) && !strings.HasPrefix(lines[last], "   ") && !numbered.Match(lines[last]) {
		foot = last // a dialog that fills the pane has no blank line above its hints
	}
	hints = Join(lines[foot:])
	if !hint.Match(hints) || slices.ContainsFunc(lines[foot:], IsRule) || slices.ContainsFunc(lines[foot:], isOption) {
		return lines, ""
	}
	return lines[:foot], hints
}

// Enters reports whether key hints name Enter. If not, the person has moved that key, and it might do anything.
func Enters(hints string) bool { return strings.Contains(strings.ToLower(hints), "enter") }

// cutMark is how the agents say that they have left something out.
var cutMark = core.NewPattern(`(?i)…|\d+ (more |hidden )?lines?\b|\btruncated\b|\d+ hidden\b|ctrl\+\w to (expand|show)`)

// IsCut reports whether lines have a sign that they are not all. A text that only quotes such a sign counts as cut too.
func IsCut(lines []string) bool { return slices.ContainsFunc(lines, cutMark.Match) }

// Uncut returns the lines that have no such sign.
func Uncut(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), cutMark.Match) }

var word = core.NewPattern(`[\pL\pN]{4,}`)

// Words returns the longer words of lines, as an Excerpt of a text that the agent formats as it draws it.
func Words(lines []string) []string { return word().FindAllString(strings.Join(lines, "\n"), -1) }

// Pieces returns an Excerpt of a diff or a path, which an agent draws with line numbers, signs and a shortened folder.
func Pieces(lines []string) []string {
	pieces := strings.FieldsFunc(strings.Join(lines, " "), func(r rune) bool { return r == ' ' || r == '/' })
	return slices.DeleteFunc(pieces, func(piece string) bool { return strings.Trim(piece, "0123456789+-.~") == "" })
}
