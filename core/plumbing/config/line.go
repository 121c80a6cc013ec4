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
		name, at := keyOf(&parser, node)
		if node.Kind == unstable.KeyValue {
			name = table + name + "."
		} else {
			table = indexed(name, node.Kind == unstable.ArrayTable, counts)
			name = table
		}
		if strings.HasPrefix(key+".", name) && len(name) > longest {
			line, longest = at, len(name)
		}
	}
	return line
}

// indexed gives a header the index of each array of tables in it, as in "agent.1.hooks.event.0.". counts holds the arrays' lengths.
func indexed(header string, appends bool, counts map[string]int) (name string) {
	parts := strings.Split(header, ".")
	for i, part := range parts {
		name += part + "."
		if appends && i == len(parts)-1 {
			counts[name]++
		}
		if counts[name] > 0 {
			name = fmt.Sprintf("%s%d.", name, counts[name]-1)
		}
	}
	return name
}

// keyOf returns the dotted key of a header or an assignment, and its line.
func keyOf(parser *unstable.Parser, node *unstable.Node) (key string, line int) {
	var parts []string
	for keys := node.Key(); keys.Next(); {
		parts, line = append(parts, string(keys.Node().Data)), parser.Shape(keys.Node().Raw).Start.Line
	}
	return strings.Join(parts, "."), line
}

// withoutAssignment blanks out the "key = value" that covers a line, so that the other lines keep their numbers.
// The table that it stands in ends in a dot.
func withoutAssignment(text []byte, line int) (rest []byte, table, key string) {
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		key, _ = keyOf(&parser, node)
		if node.Kind != unstable.KeyValue {
			table = key + "."
		} else if shape := parser.Shape(node.Raw); shape.Start.Line <= line && line <= shape.End.Line {
			blank := strings.Repeat("\n", shape.End.Line-shape.Start.Line)
			return slices.Concat(text[:node.Raw.Offset], []byte(blank), text[node.Raw.Offset+node.Raw.Length:]), table, key
		}
	}
	return text, "", ""
}
