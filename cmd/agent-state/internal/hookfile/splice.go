// Package hookfile adds hooks to an agent's JSON settings and takes them out again, touching no other byte.
package hookfile

import (
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Add appends a group to an event unless the command is there.
func Add(text, event, command string, group any) (string, error) {
	for _, group := range gjson.Get(text, "hooks."+event).Array() {
		for _, hook := range group.Get("hooks").Array() {
			if hook.Get("command").Str == command {
				return text, nil
			}
		}
	}
	return sjson.Set(text, "hooks."+event+".-1", group)
}
