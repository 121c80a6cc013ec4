package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// straightened has the quotes of a word processor or a chat as TOML wants them.
var straightened = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "‚", "'", "«", `"`, "»", `"`, "＂", `"`, "「", `"`, "」", `"`)

// syntaxProblem names the line at which a text stops being TOML, and what to type there if that can be told.
func syntaxProblem(text []byte, err error) Problem {
	problem := Problem{Text: strings.TrimPrefix(err.Error(), "toml: ")}
	broken, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return problem
	}
	var column int
	problem.Line, column = broken.Position()
	lines := strings.Split(string(text), "\n")
	switch {
	case repeatsHeader(text, problem.Line):
		problem.Text += ", so join the two"
	case problem.Line >= 1 && problem.Line <= len(lines):
		if advice := syntaxAdvice(lines, problem.Line-1, column-1); advice != "" {
			problem.Text = advice
		}
	}
	return problem
}

// syntaxAdvice tries the usual mends on a line, and tells of the one that works. It repeats no value, which may be a secret.
func syntaxAdvice(lines []string, at, column int) string {
	line := lines[at]
	mends := func(mended string) bool {
		if mended == line {
			return false
		}
		err := toml.Unmarshal([]byte(strings.Join(slices.Concat(lines[:at], []string{mended}, lines[at+1:]), "\n")), new(map[string]any))
		broken, ok := errors.AsType[*toml.DecodeError](err)
		if !ok {
			return err == nil
		}
		row, _ := broken.Position()
		return row > at+1
	}
	odd, _ := utf8.DecodeRuneInString(line[min(max(column, 0), len(line)):])
	key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
	value, _, _ = strings.Cut(value, " #")
	value = strings.TrimSpace(value)
	switch {
	case !utf8.ValidString(line):
		return "this line is not UTF-8; save the file as UTF-8"
	case mends(straightened.Replace(line)), straightened.Replace(string(odd)) != string(odd):
		return `this line has curly quotes; type straight ones in their place: " or '`
	case odd >= utf8.RuneSelf && odd != utf8.RuneError:
		return fmt.Sprintf("%q (%U) cannot stand outside quotes; type a plain character in its place, or put the text in quotes", odd, odd)
	case value == "" || strings.ContainsAny(value, `"'[{`):
	case slices.Contains([]string{"true", "false", "yes", "no", "on", "off"}, strings.ToLower(value)) && mends(key+"= true"):
		return "write true or false, in small letters, or put a text in quotes"
	case strings.Trim(value, "0123456789,") == "" && mends(key+"= 0"):
		return "write a number as 0.5 or 1000, with no comma and no 0 before it"
	case mends(key + "= ''"):
		return `a text or a length of time needs quotes, as in "30s"`
	}
	return ""
}
