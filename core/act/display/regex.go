package display

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/core"
)

var (
	// regexToken is an escape, a bracket, a count, the start of a group, or any one character.
	regexToken  = core.NewPattern(`\\x\{\w+\}|\\x\w\w|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\{\d+(?:,\d*)?\}|\(\?:|(?s:.)`)
	posixTokens = map[string]string{
		`(?:`: `(`, `{`: `\{`, `\A`: `^`, `\z`: `$`, `\d`: `[0-9]`, `\D`: `[^0-9]`,
		`\s`: `[[:space:]]`, `\S`: `[^[:space:]]`, `\w`: `[0-9A-Za-z_]`, `\W`: `[^0-9A-Za-z_]`,
	}
)

// forRegcomp respells one of Go's patterns for tmux, which uses the system's regcomp. That of macOS is the strictest:
// it refuses an empty alternative, a repeat of a repeat or of an anchor, and a count above 255, and it has no \d or \s.
func forRegcomp(pattern string) string {
	tokens := []string{"("}
	for _, token := range append(regexToken().FindAllString(pattern, -1), ")") {
		token = posixToken(token)
		last := &tokens[len(tokens)-1]
		switch {
		case token == "?" && isRepeat(*last): // a lazy repeat matches the same titles
			continue
		case isRepeat(token) && (*last == "^" || *last == "$"):
			*last = "(" + *last + ")"
		case token == "|" && *last == "(", *last == "|" && (token == "|" || token == ")"):
			tokens = append(tokens, "()")
		}
		tokens = append(tokens, token)
	}
	return strings.Join(tokens[1:len(tokens)-1], "")
}

func isRepeat(token string) bool { return slices.Contains([]byte("*+?{"), token[0]) }

func posixToken(token string) string {
	const maxCount = 255
	token = cmp.Or(posixTokens[token], token)
	switch token[0] {
	case '\\':
		if parsed, err := syntax.Parse(token, syntax.Perl); err == nil && parsed.Op == syntax.OpLiteral {
			return regexp.QuoteMeta(string(parsed.Rune))
		}
	case '{':
		from, to, _ := strings.Cut(strings.Trim(token, "{}"), ",")
		least, _ := strconv.Atoi(from)
		most, _ := strconv.Atoi(to)
		if max(least, most) > maxCount { // this matches more, and the heartbeat then reads the title itself
			return "{" + strconv.Itoa(min(least, maxCount)) + ",}"
		}
	}
	return token
}
