package display

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tmux-agent-state/tmux"
)

// binding is something of ours that a key after the prefix runs.
type binding struct {
	option  string // names the key
	does    string
	command tmux.Command
	// sign is text by which list-keys shows a key to be this one, and not the user's.
	sign string
}

// Both leave TMUX_PANE empty: the server may have inherited one, which would lead to the wrong client.
var bindings = [...]binding{{
	option: "@agent_key_next", does: "go to the agent that waits",
	command: tmux.Command{"run-shell", "-b", "TMUX_PANE= #{q:@agent_home}/bin/agent-state next >/dev/null 2>&1 || true"},
	sign:    "TMUX_PANE= #{q:@agent_home}/bin/agent-state next",
}, {
	option: "@agent_key_board", does: "open the board",
	// Only -d is a format in every version; -EE keeps an error on the screen. A package may have been removed.
	command: tmux.Command{"display-popup", "-EE", "-w", "90%", "-h", "90%", "-d", "#{@agent_home}",
		"exec sh -c 'test ! -x bin/agent-state || exec $*' sh env TMUX_PANE= ./bin/agent-state board"},
	sign: "TMUX_PANE= ./bin/agent-state board",
}}

// listKeys asks for every table, because tmux 3.7 puts a list of one key on the status line instead of printing it.
var listKeys = tmux.Command{"list-keys"}

// keysOf returns the commands in one table of listKeys, by key. Each key is a word of a config file.
func keysOf(listed, table string) map[string]string {
	keys := map[string]string{}
	for line := range strings.Lines(listed) {
		words := strings.Fields(line)
		if i := slices.Index(words, "-T"); i >= 0 && i+2 < len(words) && words[i+1] == table {
			keys[words[i+2]] = strings.Join(words[i+3:], " ")
		}
	}
	return keys
}

func noKey(key string) bool {
	return key == "" || strings.EqualFold(key, "off") || strings.EqualFold(key, "none")
}

// BindKeys moves our bindings to these keys; "" and "off" are none. A key that is in use stays as it is.
func BindKeys(ctx context.Context, server tmux.Server, next, board string) error {
	wanted := [len(bindings)]string{next, board}
	// A key has several spellings. Bound for a moment in a table of its own, it is listed in tmux's.
	var asked, tidy []tmux.Command
	for i, key := range wanted {
		if table := tmux.Nonce + bindings[i].option; !noKey(key) {
			asked = append(asked, tmux.Command{"bind-key", "-T", table, "--", key, "display-message"})
			tidy = append(tidy, tmux.Command{"unbind-key", "-aq", "-T", table})
		}
	}
	printed, err := server.AskEach(ctx, slices.Concat(asked, []tmux.Command{listKeys}, tidy)) // it fails for a key that tmux does not know
	listed := strings.Join(printed, "")
	held := keysOf(listed, "prefix")
	var edits strings.Builder
	for key, command := range held {
		if slices.ContainsFunc(bindings[:], func(b binding) bool { return strings.Contains(command, b.sign) }) {
			fmt.Fprintf(&edits, "unbind-key -T prefix -- %s\n", key)
			delete(held, key)
		}
	}
	for _, b := range bindings {
		for key := range keysOf(listed, tmux.Nonce+b.option) {
			if _, taken := held[key]; !taken {
				fmt.Fprintf(&edits, "bind-key -N %s -T prefix -- %s %s\n", tmux.Quote("agent-state: "+b.does), key, tmux.Line(b.command))
				held[key] = b.sign
			}
		}
	}
	_, editErr := server.Source(ctx, edits.String())
	return errors.Join(err, editErr)
}

// Key is a key after the prefix, and what it does.
type Key struct{ Name, Does string }

func (k Key) String() string { return fmt.Sprintf("prefix %s to %s", k.Name, k.Does) }

// BoundKeys returns those of our keys that work in a server.
func BoundKeys(ctx context.Context, server tmux.Server) []Key {
	listed, _ := server.Run(ctx, listKeys)
	var keys []Key
	for _, b := range bindings {
		if key, _ := server.Option(ctx, b.option); !noKey(key) && strings.Contains(listed, b.sign) {
			keys = append(keys, Key{key, b.does})
		}
	}
	return keys
}

// ConfiguredKeys returns the keys that the text of a tmux config asks for. The last line for each wins.
func ConfiguredKeys(conf string) []Key {
	var keys []Key
	for _, b := range bindings {
		var key string
		for _, set := range regexp.MustCompile(`(?m)^[ \t]*set(?:-option)?(?:[ \t]+-\w+)+[ \t]+["']?`+b.option+`["']?[ \t]+(?:"(.*?)"|'(.*?)'|\\?(\S+))`).FindAllStringSubmatch(conf, -1) {
			key = strings.Join(set[1:], "")
		}
		if !noKey(key) {
			keys = append(keys, Key{key, b.does})
		}
	}
	return keys
}

// KeyFaults returns one for each of our bindings that was asked for and has no key.
func KeyFaults(ctx context.Context, server tmux.Server) []Fault {
	listed, err := server.Run(ctx, listKeys)
	var faults []Fault
	for _, b := range bindings {
		if key, _ := server.Option(ctx, b.option); err == nil && !noKey(key) && !strings.Contains(listed, b.sign) {
			faults = append(faults, Fault{
				Problem: fmt.Sprintf("prefix %s is in use or could not be bound, so it does not %s", key, b.does),
				Fix:     fmt.Sprintf("put `set -g %s KEY` in tmux.conf, with a free key or off, and reload it", b.option),
			})
		}
	}
	return faults
}
