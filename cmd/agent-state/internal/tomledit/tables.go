package tomledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
)

// Tables returns the list of tables at a top-level key, whether it is written as [[name]] or as name = [{…}].
func Tables(text, name string) ([]map[string]any, error) {
	_, tables, err := split(text, name)
	return tables, err
}

// split returns what a text means: the list at a key, and all the rest.
func split(text, name string) (rest map[string]any, tables []map[string]any, err error) {
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, dotfile.BOM)), &rest); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			return nil, nil, fmt.Errorf("line %d: %w: %s", line, ErrNotTOML, cause)
		}
		return nil, nil, fmt.Errorf("%w: %s", ErrNotTOML, cause)
	}
	list, ok := rest[name].([]any)
	for _, item := range list {
		table, isTable := item.(map[string]any)
		tables, ok = append(tables, table), ok && isTable
	}
	if !ok && rest[name] != nil {
		return nil, nil, fmt.Errorf("%s must be a list of tables, each headed [[%[1]s]]", name)
	}
	delete(rest, name)
	return rest, tables, nil
}

// AddTable adds a table, given as its lines, to a list in a text that Tables can read. DeleteTable undoes that to the byte.
// In brackets it goes first, so that no comma need be added to what is there.
func AddTable(text, name string, lines []string) (string, error) {
	body := strings.TrimPrefix(text, dotfile.BOM)
	mark, newline := text[:len(text)-len(body)], dotfile.Newline(text)
	table := "[[" + name + "]]" + newline + strings.Join(lines, newline)
	switch p, inBrackets := find(body, []string{name}); {
	case inBrackets:
		body = body[:p.value+1] + newline + "  { " + strings.Join(lines, ", ") + " }," + body[p.value+1:]
	case body == "":
		body = table + newline
	case strings.HasSuffix(body, "\n"):
		body += newline + table + newline
	default:
		body += newline + newline + table
	}
	_, _, err := split(body, name)
	return mark + body, err
}

// DeleteTable takes a table out of a list. Comments stay.
func DeleteTable(text, name string, index int) (string, error) {
	body := strings.TrimPrefix(text, dotfile.BOM)
	rest, tables, err := split(body, name)
	if err != nil {
		return "", err
	}
	want := fmt.Sprint(rest, slices.Delete(tables, index, index+1))
	for _, edited := range deletions(body, name, index) {
		if rest, tables, err := split(edited, name); err == nil && fmt.Sprint(rest, tables) == want {
			return text[:len(text)-len(body)] + edited, nil
		}
	}
	return "", fmt.Errorf("table %d of %s cannot be taken out safely", index+1, name)
}

// span is the bytes of a text from start up to end.
type span struct{ start, end int }

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// deletions returns the ways to cut a table out, the neatest first.
func deletions(text, name string, index int) []string {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var own []span
	atTop, inside, seen := true, false, 0
	for parser.NextExpression() {
		node := parser.Expression()
		key, end := keyOf(node)
		isList := slices.Equal(key, []string{name})
		switch {
		case node.Kind != unstable.KeyValue:
			atTop, inside = false, isList && seen == index
			if isList {
				seen++
			}
			if inside {
				own = append(own, span{strings.LastIndex(text[:end], "[["), end + strings.Index(text[end:], "]]") + len("]]")})
			}
		case inside:
			own = append(own, spanOf(node))
		case atTop && isList:
			return withoutInline(text, node.Value(), index)
		}
	}
	return []string{withoutLines(text, own)}
}

// withoutLines cuts out each span with its line, unless a comment stands there, and then a blank line above them.
func withoutLines(text string, spans []span) string {
	start, unended := 0, false
	for _, s := range slices.Backward(spans) {
		start = strings.LastIndexByte(text[:s.start], '\n') + 1
		rest := strings.TrimLeft(text[s.end:], " \t")
		if !strings.HasPrefix(rest, "#") {
			var ended bool
			_, rest, ended = strings.Cut(rest, "\n")
			unended = unended || !ended
		}
		text = text[:start] + rest
	}
	above, below := text[:start], text[start:]
	if shorter := withoutNewline(above); shorter == "" || strings.HasSuffix(shorter, "\n") {
		above = shorter
	}
	if unended {
		return withoutNewline(above + below)
	}
	return above + below
}

func withoutNewline(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

// withoutInline cuts a table in braces and its comma out of an array: with the space before it, or without where that ends a comment.
func withoutInline(text string, array *unstable.Node, index int) []string {
	const space = " \t\r\n"
	items := array.Children()
	for range index + 1 {
		items.Next()
	}
	table := spanOf(items.Node())
	end := table.start + 1
	for pairs := items.Node().Children(); pairs.Next(); {
		end = spanOf(pairs.Node()).end
	}
	rest, closed := strings.CutPrefix(strings.TrimLeft(text[end:], space+","), "}")
	if !closed {
		return nil
	}
	if after, comma := strings.CutPrefix(strings.TrimLeft(rest, space), ","); comma {
		rest = after
	}
	return []string{strings.TrimRight(text[:table.start], space) + rest, text[:table.start] + rest}
}
