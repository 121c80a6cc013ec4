package hookfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
)

// push returns the text with a last item added to a container, laid out like its neighbours. An array takes no key.
func (d document) push(container gjson.Result, key string, value any) string {
	newline, unit := dotfile.Newline(d.text), d.indentUnit()
	siblings := items(container)
	if len(siblings) > 0 {
		last := siblings[len(siblings)-1]
		gap := d.spaceBefore(last.start)
		added := gap + render(key, value, "", "")
		if i := strings.LastIndexByte(gap, '\n'); i >= 0 {
			added = strings.ReplaceAll("\n"+gap[i+1:]+render(key, value, gap[i+1:], unit), "\n", newline)
		}
		return d.text[:last.end] + "," + added + d.text[last.end:]
	}
	added := render(key, value, "", "")
	if unit != "" {
		line := d.text[strings.LastIndexByte(d.text[:container.Index], '\n')+1:]
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		added = strings.ReplaceAll("\n"+indent+unit+render(key, value, indent+unit, unit)+"\n"+indent, "\n", newline)
	}
	return d.replace(container, container.Raw[:1]+added+container.Raw[len(container.Raw)-1:])
}

// cut returns the text without one of several items. For the last one it is the exact inverse of push.
func (d document) cut(siblings []item, i int) string {
	if i == 0 {
		return d.text[:siblings[0].start] + d.text[siblings[1].start:]
	}
	return d.text[:siblings[i-1].end] + d.text[siblings[i].end:]
}

// indentUnit returns the file's step of indentation, or "" for a file on one line.
func (d document) indentUnit() string {
	const usual = "  "
	members := items(d.root)
	if len(members) == 0 {
		return usual
	}
	gap := d.spaceBefore(members[0].start)
	if i := strings.LastIndexByte(gap, '\n'); i >= 0 {
		return cmp.Or(gap[i+1:], usual)
	}
	return ""
}

func (d document) spaceBefore(offset int) string {
	return d.text[len(strings.TrimRight(d.text[:offset], space)):offset]
}

func render(key string, value any, indent, unit string) string {
	var text bytes.Buffer
	if key != "" {
		text.WriteString(render("", key, "", "") + ":")
		if unit != "" {
			text.WriteString(" ")
		}
	}
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if unit != "" {
		encoder.SetIndent(indent, unit)
	}
	_ = encoder.Encode(value) // only strings, numbers and their containers come here
	return strings.TrimSuffix(text.String(), "\n")
}
