package config

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxKey is far longer than any key of ours. It bounds the work for one that is absurd.
const maxKey = 256

// lineIndex holds the first line that names each key or table, such as "agent.1.name", in lower case.
type lineIndex map[string]int

func indexLines(text []byte) lineIndex {
	var parser unstable.Parser
	parser.Reset(text)
	index, counts := lineIndex{}, map[string]int{}
	table, line, counted := "", 1, 0
	for parser.NextExpression() {
		node := parser.Expression()
		name, offset := keyOf(node)
		line += bytes.Count(text[counted:offset], []byte("\n"))
		counted = offset
		if node.Kind == unstable.KeyValue {
			name = table + name + "."
		} else {
			table = indexed(name, node.Kind == unstable.ArrayTable, counts)
			name = table
		}
		for key := parent(name); key != "" && index[key] == 0; key = parent(key) {
			index[key] = line
		}
	}
	return index
}

// lineOf returns the line that sets a key, or else the line of the nearest table or inline value around it.
func (index lineIndex) lineOf(key string) int {
	key = strings.ToLower(key[:min(len(key), maxKey)])
	for key != "" && index[key] == 0 {
		key = parent(key)
	}
	return index[key]
}

// problems gives faults their lines, and puts them in order.
func (index lineIndex) problems(found faults) []Problem {
	var problems []Problem
	for _, fault := range found {
		problems = append(problems, Problem{Line: index.lineOf(fault.key), Text: fault.text})
	}
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Text, b.Text)) })
	if more := len(problems) - maxProblems; more > 0 {
		problems[maxProblems].Text = fmt.Sprintf("the mistakes from here on are not listed (%d); mend the others first", more)
		problems = problems[:maxProblems+1]
	}
	return problems
}

func parent(key string) string { return key[:max(0, strings.LastIndexByte(key, '.'))] }

// indexed gives a header the index of each array of tables in it, as in "agent.1.hooks.event.0.".
// counts holds the arrays' lengths.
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

// keyOf returns the dotted key of a header or an assignment, and where it stands in the text.
func keyOf(node *unstable.Node) (key string, offset int) {
	var parts []string
	for keys := node.Key(); keys.Next(); {
		parts = append(parts, string(keys.Node().Data))
		offset = int(keys.Node().Raw.Offset)
	}
	key = strings.Join(parts, ".")
	return strings.ToLower(key[:min(len(key), maxKey)]), offset
}

// countKeys returns the number of assignments and headers, those inside braces too.
func countKeys(text []byte) (count int) {
	var visit func(*unstable.Node)
	visit = func(node *unstable.Node) {
		if node.Kind == unstable.KeyValue || node.Kind == unstable.Table || node.Kind == unstable.ArrayTable {
			count++
		}
		for children := node.Children(); children.Next(); {
			visit(children.Node())
		}
	}
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		visit(parser.Expression())
	}
	return count
}

// repeatsHeader reports whether a line, counted from 1, is a [table] that stands above it too.
func repeatsHeader(text []byte, line int) bool {
	var lines []string
	for each := range strings.Lines(string(text)) {
		code, _, _ := strings.Cut(each, "#")
		lines = append(lines, strings.TrimSpace(code))
	}
	if line < 1 || line > len(lines) {
		return false
	}
	header := lines[line-1]
	return strings.HasPrefix(header, "[") && !strings.HasPrefix(header, "[[") && slices.Contains(lines[:line-1], header)
}
