package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineOf returns the line that sets a key, or else the line of the nearest table or inline value around it.
func lineOf(text []byte, key string) int {
	var parser unstable.Parser
	parser.Reset(text)
	table, counts := "", map[string]int{}
	line, longest := 0, 0
	for parser.NextExpression() {
		node := parser.Expression()
		var parts []string
		at := 0
		for keys := node.Key(); keys.Next(); {
			parts, at = append(parts, string(keys.Node().Data)), parser.Shape(keys.Node().Raw).Start.Line
		}
		name := strings.Join(parts, ".") + "."
		switch node.Kind {
		case unstable.ArrayTable:
			counts[name]++
			name = fmt.Sprintf("%s%d.", name, counts[name]-1)
			table = name
		case unstable.Table:
			table = name
		default:
			name = table + name
		}
		if strings.HasPrefix(key+".", name) && len(name) > longest {
			line, longest = at, len(name)
		}
	}
	return line
}

// withoutAssignment blanks out the "key = value" that covers a line, so that the other lines keep their numbers.
func withoutAssignment(text []byte, line int) (rest []byte, key string) {
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		if shape := parser.Shape(node.Raw); node.Kind == unstable.KeyValue && shape.Start.Line <= line && line <= shape.End.Line {
			raw := string(parser.Raw(node.Raw))
			key, _, _ = strings.Cut(raw, "=")
			blank := strings.Repeat("\n", strings.Count(raw, "\n"))
			return slices.Concat(text[:node.Raw.Offset], []byte(blank), text[node.Raw.Offset+node.Raw.Length:]), strings.TrimSpace(key)
		}
	}
	return text, ""
}
