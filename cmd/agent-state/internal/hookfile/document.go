package hookfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
)

const space = " \t\r\n"

// document is a JSON text whose values know where they lie in it.
type document struct {
	text string
	root gjson.Result
	// comment is the offset of the first comment, or -1.
	comment int
}

// item is an element of an array, or a member of an object from its key on.
type item struct {
	key        string
	value      gjson.Result
	start, end int
}

// parse accepts a BOM and comments, and takes a blank text for one with no settings.
func parse(text string) (document, error) {
	if strings.Contains(text, "\x00") {
		return document{}, dotfile.ErrNotText
	}
	plain, comment := blankOut(text)
	doc := document{text: text, comment: comment}
	start := len(plain) - len(strings.TrimLeft(plain, space))
	if start == len(plain) {
		return doc, nil
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(plain), new(json.RawMessage)); errors.As(err, &syntax) {
		at := max(0, min(int(syntax.Offset), len(strings.TrimRight(plain, space)))-1)
		if before := strings.TrimRight(plain[:at], space); strings.HasSuffix(before, ",") && strings.Contains("}]", plain[at:at+1]) {
			return doc, doc.errorAt(len(before), "JSON allows no comma before %q", plain[at])
		}
		return doc, doc.errorAt(at, "it is not valid JSON: %v", syntax)
	}
	doc.root = gjson.Result{Type: gjson.JSON, Raw: strings.Trim(plain, space), Index: start}
	if !doc.root.IsObject() {
		return doc, doc.errorAt(start, "the settings must be a JSON object")
	}
	return doc, nil
}

var stringOrComment = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//[^\r\n]*|(?s:/\*.*?\*/)`)

// blankOut puts spaces in place of a BOM and of comments, and returns the offset of the first comment or -1.
func blankOut(text string) (string, int) {
	plain, first := []byte(text), -1
	if strings.HasPrefix(text, dotfile.BOM) {
		copy(plain, "   ")
	}
	if json.Valid(plain) {
		return string(plain), first
	}
	for _, span := range stringOrComment.FindAllStringIndex(text, -1) {
		if text[span[0]] == '/' {
			copy(plain[span[0]:], strings.Repeat(" ", span[1]-span[0]))
			if first < 0 {
				first = span[0]
			}
		}
	}
	return string(plain), first
}

func (d document) errorAt(offset int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", 1+strings.Count(d.text[:offset], "\n"), fmt.Sprintf(format, args...))
}

// items returns what an array or object holds. Any other value holds nothing.
func items(container gjson.Result) []item {
	if container.Type != gjson.JSON {
		return nil
	}
	var found []item
	container.ForEach(func(key, value gjson.Result) bool {
		start := value.Index
		if container.IsObject() {
			start = key.Index
		}
		found = append(found, item{key.Str, value, start, value.Index + len(value.Raw)})
		return true
	})
	return found
}

// member is gjson's Get for one key that is taken as it is. As in JavaScript, the last of its kind counts.
func member(object gjson.Result, key string) (value gjson.Result) {
	for _, item := range items(object) {
		if item.key == key {
			value = item.value
		}
	}
	return value
}

// replace returns the text with other bytes in a value's place.
func (d document) replace(value gjson.Result, raw string) string {
	return d.text[:value.Index] + raw + d.text[value.Index+len(value.Raw):]
}
