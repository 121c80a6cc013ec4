package tmux

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	wordEscapes   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, `~`, `\176`, "\n", `\n`, "\r", `\r`)
	formatEscapes = strings.NewReplacer("#", "##", ",", "#,", "}", "#}")
)

// Quote returns text as one word of a tmux config file.
func Quote(text string) string { return `"` + wordEscapes.Replace(text) + `"` }

// Literal returns a format that expands to text, also inside a condition.
func Literal(text string) string {
	parts := strings.Split(text, "[")
	for i, part := range parts {
		escaped := part
		if i < len(parts)-1 { // a format keeps a run of "#" as it is if "[" follows
			escaped = strings.TrimRight(part, "#")
		}
		parts[i] = formatEscapes.Replace(escaped) + part[len(escaped):]
	}
	return strings.Join(parts, "[")
}

// Name returns the argument that gives a session or a window a name which tmux has printed.
// tmux keeps a name with escapes, and would add more.
func Name(printed string) string {
	var name strings.Builder
	for printed != "" {
		char, multibyte, rest, err := strconv.UnquoteChar(printed, 0)
		switch {
		case err != nil: // such as the backslash before a "$"
			rest = printed[1:]
		case multibyte:
			name.WriteRune(char)
		default:
			name.WriteByte(byte(char))
		}
		printed = rest
	}
	return Literal(name.String())
}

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
