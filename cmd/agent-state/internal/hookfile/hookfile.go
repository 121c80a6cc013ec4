// Package hookfile adds hooks to an agent's settings and takes them out again, touching no other byte.
//
// In JSON they have the form {"hooks": {EVENT: [{"matcher": …, "hooks": [{"command": …}]}]}}.
// In TOML each is a [[hooks]] table with an event and a command.
package hookfile

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// Owns reports whether a command is the caller's to change.
type Owns func(command string) bool

type group struct {
	Matcher string  `json:"matcher,omitempty"`
	Hooks   []entry `json:"hooks"`
}

type entry struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
}

// found is a hook and where it lies.
type found struct {
	core.Hook
	command gjson.Result
	// path holds its position in each container from the root down.
	path []int
}

// Find returns the owned hooks.
func Find(text string, owns Owns) ([]core.Hook, error) {
	doc, err := parse(text)
	if err != nil {
		return nil, err
	}
	var hooks []core.Hook
	for _, found := range doc.find(owns) {
		hooks = append(hooks, found.Hook)
	}
	return hooks, nil
}

// Add makes the owned hooks be those of the setup. One that is there keeps its
// place and a new one goes last, because Codex trusts a hook by its position.
func Add(text string, setup core.Setup, command string, owns Owns) (string, error) {
	return rewrite(text, func(doc document) (string, error) {
		if !doc.root.Exists() {
			return doc.text + "{}\n", nil
		}
		if err := doc.checkShape(setup.Events); err != nil {
			return "", err
		}
		missing := slices.Clone(setup.Events)
		for _, hook := range doc.find(owns) {
			i := slices.Index(missing, hook.Event)
			switch {
			case i < 0:
				return doc.drop(hook, document{}), nil
			case hook.Command != command:
				return doc.replace(hook.command, render("", command, "", "")), nil
			}
			missing = slices.Delete(missing, i, i+1)
		}
		if len(missing) == 0 {
			return doc.text, nil
		}
		return doc.add(missing[0].Name, newGroup(setup, missing[0], command)), nil
	})
}

// Remove takes the owned hooks out, and with them each container that held nothing else.
// One that was there empty in original, the text before Add, gets those bytes back.
func Remove(text, original string, owns Owns) (string, error) {
	before, err := parse(original)
	if err != nil {
		before, _ = parse("{}")
	}
	return rewrite(text, func(doc document) (string, error) {
		if hooks := doc.find(owns); len(hooks) > 0 {
			return doc.drop(hooks[len(hooks)-1], before), nil
		}
		return doc.text, nil
	})
}

// Snippet returns what a person must merge into the settings to do Add's work by hand, one event a line.
func Snippet(setup core.Setup, command string) string {
	var events []string
	for i, event := range setup.Events {
		var groups []group
		for _, other := range setup.Events {
			if other.Name == event.Name {
				groups = append(groups, newGroup(setup, other, command))
			}
		}
		if !slices.ContainsFunc(setup.Events[:i], func(earlier core.Event) bool { return earlier.Name == event.Name }) {
			events = append(events, "    "+render("", event.Name, "", "")+": "+render("", groups, "", ""))
		}
	}
	return "{\n  \"hooks\": {\n" + strings.Join(events, ",\n") + "\n  }\n}\n"
}

// Value returns the value at a key, as text.
func Value(text string, key []string) string {
	doc, _ := parse(text)
	value := doc.root
	for _, name := range key {
		value = member(value, name)
	}
	return value.String()
}

// Lists reports whether what Value returned is an array that holds a string.
func Lists(value, element string) bool {
	list := gjson.Parse(value)
	return list.IsArray() && slices.ContainsFunc(list.Array(), func(item gjson.Result) bool { return item.Str == element })
}

// rewrite repeats a step until it changes nothing. So every result has been parsed again.
func rewrite(text string, step func(document) (string, error)) (string, error) {
	for {
		doc, err := parse(text)
		if err != nil {
			return "", err
		}
		next, err := step(doc)
		if err != nil || next == text {
			return next, err
		}
		if doc.comment >= 0 {
			return "", doc.errorAt(doc.comment, "it has comments, which an edit might not keep")
		}
		text = next
	}
}

func newGroup(setup core.Setup, event core.Event, command string) group {
	return group{event.Matcher, []entry{{setup.HookName, "command", command, setup.Timeout}}}
}

func (d document) find(owns Owns) []found {
	var all []found
	for r, top := range items(d.root) {
		if top.key != "hooks" {
			continue
		}
		for e, event := range items(top.value) {
			for g, group := range items(event.value) {
				for m, list := range items(group.value) {
					if list.key == "hooks" {
						place := core.Hook{Event: core.Event{Name: event.key, Matcher: member(group.value, "matcher").Str}, Group: g}
						all = append(all, findIn(list.value, place, []int{r, e, g, m}, owns)...)
					}
				}
			}
		}
	}
	return all
}

func findIn(list gjson.Result, hook core.Hook, path []int, owns Owns) []found {
	var all []found
	for i, item := range items(list) {
		if command := member(item.value, "command"); owns(command.Str) {
			hook.Index, hook.Command, hook.Timeout = i, command.Str, int(member(item.value, "timeout").Int())
			all = append(all, found{hook, command, append(slices.Clone(path), i)})
		}
	}
	return all
}

func (d document) add(event string, added group) string {
	events := member(d.root, "hooks")
	if !events.Exists() {
		return d.push(d.root, "hooks", map[string][]group{event: {added}})
	}
	if groups := member(events, event); groups.Exists() {
		return d.push(groups, "", added)
	}
	return d.push(events, event, []group{added})
}

// drop cuts a hook out of the innermost container that has a reason to stay.
func (d document) drop(hook found, original document) string {
	const groupDepth = 3 // a group's matcher is no such reason
	containers := []gjson.Result{d.root}
	for depth, i := range hook.path {
		containers = append(containers, items(containers[depth])[i].value)
	}
	events := member(original.root, "hooks")
	before := []gjson.Result{original.root, events, member(events, hook.Name), {}, {}}
	for depth, i := range slices.Backward(hook.path) {
		if siblings := items(containers[depth]); len(siblings) > 1 && depth != groupDepth {
			return d.cut(siblings, i)
		}
		if was := before[depth]; was.Type == gjson.JSON && was.Raw[0] == containers[depth].Raw[0] && len(items(was)) == 0 {
			return d.replace(containers[depth], was.Raw)
		}
	}
	if !original.root.Exists() {
		return original.text
	}
	return d.replace(d.root, "{}")
}

// checkShape looks at the parts that the events go into.
func (d document) checkShape(events []core.Event) error {
	if err := d.expect(d.root, "hooks", gjson.Result.IsObject, "an object"); err != nil {
		return err
	}
	hooks := member(d.root, "hooks")
	for _, event := range events {
		if err := d.expect(hooks, event.Name, gjson.Result.IsArray, "an array"); err != nil {
			return err
		}
		for _, group := range items(member(hooks, event.Name)) {
			if !group.value.IsObject() {
				return d.errorAt(group.start, "%q must hold objects", event.Name)
			}
			if err := d.expect(group.value, "hooks", gjson.Result.IsArray, "an array"); err != nil {
				return err
			}
		}
	}
	return nil
}

// expect checks that a key is there at most once, and with the right kind of value.
func (d document) expect(object gjson.Result, key string, is func(gjson.Result) bool, kind string) error {
	seen := false
	for _, item := range items(object) {
		switch {
		case item.key != key:
			continue
		case seen:
			return d.errorAt(item.start, "%q is there twice", key)
		case !is(item.value):
			return d.errorAt(item.start, "%q must be %s", key, kind)
		}
		seen = true
	}
	return nil
}
