package tmux

import (
	"regexp"
	"strings"
)

var (
	wordEscapes   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, `~`, `\176`, "\n", `\n`, "\r", `\r`)
	formatEscapes = strings.NewReplacer("#", "##", ",", "#,", "}", "#}")
)

// Quote returns text as one word of a tmux config file.
func Quote(text string) string { return `"` + wordEscapes.Replace(text) + `"` }

// Literal returns a format that expands to text, also inside a condition.
func Literal(text string) string { return formatEscapes.Replace(text) }

// Line returns commands as one line of a config file, which runs as one step.
func Line(commands ...Command) string {
	var words []string
	for i, command := range commands {
		if i > 0 {
			words = append(words, ";")
		}
		for _, arg := range command {
			words = append(words, Quote(arg))
		}
	}
	return strings.Join(words, " ")
}

func script(lines [][]Command) string {
	var text strings.Builder
	for _, commands := range lines {
		text.WriteString(Line(commands...) + "\n")
	}
	return text.String()
}

// plainMessage undoes the three passes that a message goes through: strftime, formats, and drawing with styles.
// The last two each halve a run of "#", except that formats leave one alone if "[" follows.
func plainMessage(text string) string {
	return regexp.MustCompile(`%|#+\[?`).ReplaceAllStringFunc(text, func(match string) string {
		if hashes, style := strings.CutSuffix(match, "["); style {
			return hashes + match
		}
		if match == "%" {
			return "%%"
		}
		return strings.Repeat(match, 4)
	})
}
