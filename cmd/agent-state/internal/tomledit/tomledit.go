// Package tomledit sets or unsets one key in a TOML text, or adds or deletes one table of a list, and keeps every other byte.
package tomledit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
)

// ErrNotTOML is for a text that cannot be parsed.
var ErrNotTOML = errors.New("it is not valid TOML")

// Set gives a key of bare words a value, which is written in TOML. Of the places where
// the key might go, it takes the first that changes the text's meaning in just that way.
func Set(text string, key []string, value string) (string, error) {
	body, marked := strings.CutPrefix(text, dotfile.BOM)
	var want, parsed map[string]any
	if toml.Unmarshal([]byte(body), &want) != nil {
		return "", ErrNotTOML
	}
	if p, found := find(body, key); found && p.commented {
		return "", errCommented(key)
	}
	if toml.Unmarshal([]byte("v = "+value), &parsed) != nil || len(parsed) != 1 {
		return "", errors.New("the value is not valid TOML")
	}
	want = with(want, key, parsed["v"])
	for _, edited := range candidates(body, key, value) {
		var got map[string]any
		if toml.Unmarshal([]byte(edited), &got) == nil && fmt.Sprintf("%#v", got) == fmt.Sprintf("%#v", want) {
			if marked {
				edited = dotfile.BOM + edited
			}
			return edited, nil
		}
	}
	return "", fmt.Errorf("there is no safe place for %s; set it by hand", strings.Join(key, "."))
}

// Unset takes a key out, with its line unless a comment stands there. A text that lacks the key stays as it is.
func Unset(text string, key []string) (string, error) {
	body := strings.TrimPrefix(text, dotfile.BOM)
	if toml.Unmarshal([]byte(body), new(any)) != nil {
		return "", ErrNotTOML
	}
	p, found := find(body, key)
	switch {
	case !found:
		return text, nil
	case p.inline:
		return "", fmt.Errorf("%s stands inside braces; take it out by hand", strings.Join(key, "."))
	case p.commented:
		return "", errCommented(key)
	}
	start, rest := strings.LastIndexByte(body[:p.value], '\n')+1, strings.TrimLeft(body[p.end:], " \t")
	if !strings.HasPrefix(rest, "#") {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return text[:len(text)-len(body)+start] + rest, nil
}

func errCommented(key []string) error {
	return fmt.Errorf("the value of %s has a comment inside it, which would be lost; change it by hand", strings.Join(key, "."))
}

func with(table map[string]any, key []string, value any) map[string]any {
	if table == nil {
		table = map[string]any{}
	}
	if len(key) > 1 {
		inner, _ := table[key[0]].(map[string]any)
		value = with(inner, key[1:], value)
	}
	table[key[0]] = value
	return table
}

// place is a table's header or a key with its value.
type place struct {
	// key is the full one, and table that of the header or inline table that it stands under.
	key, table []string
	// value is where the value starts, and end where it or the header's name ends.
	value, end int
	// inline means that it stands inside braces, and commented that its value has a comment inside.
	inline, commented bool
}

// find returns the place at which a key has its value.
func find(text string, key []string) (place, bool) {
	for _, p := range places(text) {
		if slices.Equal(p.key, key) && p.value > 0 {
			return p, true
		}
	}
	return place{}, false
}

func candidates(text string, key []string, value string) []string {
	if p, found := find(text, key); found {
		return []string{text[:p.value] + value + text[p.end:]}
	}
	newline := dotfile.Newline(text)
	table, ended := key[:len(key)-1], text
	if text != "" && !strings.HasSuffix(text, "\n") {
		ended += newline
	}
	entry := key[len(table)] + " = " + value
	var edits []string
	// The best place is above a line that has the key commented out, as the sample has.
	for _, at := range regexp.MustCompile(`(?m)^# ?`+regexp.QuoteMeta(key[len(table)])+` *=`).FindAllStringIndex(text, -1) {
		edits = append(edits, ended[:at[0]]+entry+newline+ended[at[0]:])
	}
	for _, p := range slices.Backward(places(text)) {
		switch {
		case slices.Equal(p.key, table) && p.value > 0 && text[p.value] == '{':
			edits = append(edits, text[:p.value+1]+" "+entry+","+text[p.value+1:], text[:p.value+1]+entry+text[p.value+1:])
		case !p.inline && hasPrefix(p.key, table) && hasPrefix(table, p.table):
			next := p.end + strings.IndexByte(ended[p.end:], '\n') + 1
			edits = append(edits, ended[:next]+strings.Join(key[len(p.table):], ".")+" = "+value+newline+ended[next:])
		}
	}
	entry += newline
	if len(table) == 0 {
		return append(edits, ended+entry, entry+newline+text)
	}
	if ended != "" {
		ended += newline
	}
	return append(edits, ended+"["+strings.Join(table, ".")+"]"+newline+entry)
}

func hasPrefix(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

func places(text string) []place {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(text))
	var all []place
	var table []string
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			all = append(all, assignments(text, node, table, false)...)
		} else if node.Kind != unstable.Comment {
			var end int
			table, end = keyOf(node)
			all = append(all, place{key: table, table: table, end: end})
		}
	}
	return all
}

// assignments returns the place of a key and its value, and those inside it.
func assignments(text string, node *unstable.Node, table []string, inline bool) []place {
	key, end := keyOf(node)
	p := place{
		key: slices.Concat(table, key), table: table, inline: inline, commented: hasComment(node.Value()),
		value: len(text) - len(strings.TrimLeft(text[end:], " \t=")), end: int(node.Raw.Offset + node.Raw.Length),
	}
	all := []place{p}
	for children := node.Value().Children(); node.Value().Kind == unstable.InlineTable && children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			all = append(all, assignments(text, child, p.key, true)...)
		}
	}
	return all
}

func hasComment(node *unstable.Node) bool {
	for children := node.Children(); children.Next(); {
		if hasComment(children.Node()) {
			return true
		}
	}
	return node.Kind == unstable.Comment
}

func keyOf(node *unstable.Node) (key []string, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		key, end = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return key, end
}
