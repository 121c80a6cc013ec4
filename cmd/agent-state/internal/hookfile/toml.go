package hookfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/tomledit"
	"tmux-agent-state/core"
)

// tomlList is the list of tables that has the hooks, and tomlKeys are the keys that one of ours may have.
const tomlList = "hooks"

var tomlKeys = []string{"event", "matcher", "command", "timeout"}

type tomlEntry struct {
	Event   string `toml:"event"`
	Matcher string `toml:"matcher,omitempty"`
	Command string `toml:"command"`
	Timeout int    `toml:"timeout,omitempty"`
}

func newTOMLEntry(setup core.Setup, event core.Event, command string) []string {
	text, _ := toml.Marshal(tomlEntry{event.Name, event.Matcher, command, setup.Timeout}) // it has only strings and a number
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// findTOML gives each hook its place in the list as its Index.
func findTOML(text string, owns Owns) ([]core.Hook, error) {
	if strings.Contains(text, "\x00") {
		return nil, dotfile.ErrNotText
	}
	tables, err := tomledit.Tables(text, tomlList)
	var hooks []core.Hook
	for i, table := range tables {
		command, _ := table["command"].(string)
		if !owns(command) {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !slices.Contains(tomlKeys, key) { // a line that was added to the file's end belongs to the last table
				err = errors.Join(err, fmt.Errorf("%q stands in the table of a hook of ours; move it out of there", key))
			}
		}
		hook := core.Hook{Index: i, Command: command}
		hook.Name, _ = table["event"].(string)
		hook.Matcher, _ = table["matcher"].(string)
		hooks = append(hooks, hook)
	}
	return hooks, err
}

func addTOML(text string, setup core.Setup, command string, owns Owns) (string, error) {
	hooks, err := findTOML(text, owns)
	missing := slices.Clone(setup.Events)
	for _, hook := range slices.Backward(hooks) {
		if i := slices.Index(missing, hook.Event); i >= 0 && hook.Command == command {
			missing = slices.Delete(missing, i, i+1)
		} else if err == nil {
			text, err = tomledit.DeleteTable(text, tomlList, hook.Index)
		}
	}
	for _, event := range missing {
		if err == nil {
			text, err = tomledit.AddTable(text, tomlList, newTOMLEntry(setup, event, command))
		}
	}
	if err != nil {
		return "", err
	}
	return text, nil
}

func removeTOML(text, _ string, owns Owns) (string, error) {
	return addTOML(text, core.Setup{}, "", owns)
}

func snippetTOML(setup core.Setup, command string) string {
	text, _ := addTOML("", setup, command, nil)
	return text
}
