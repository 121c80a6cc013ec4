package tmux

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Binding is a key of the prefix table and what it runs.
type Binding struct {
	// Key is empty for no key.
	Key     string
	Command Command
	// Sign is text by which list-keys shows a binding to be this one, and not the user's.
	Sign string
}

// Bind moves each binding to its key. A key that is in use stays as it is, and is an error.
func (s Server) Bind(ctx context.Context, bindings ...Binding) error {
	asked := []Command{{"list-keys", "-T", "prefix"}}
	for _, binding := range bindings { // one by one too, because a key has several spellings
		asked = append(asked, Command{"list-keys", "-T", "prefix", "--", binding.Key})
	}
	answers, err := s.askEach(ctx, asked) // it fails for each key that is free
	if len(answers) != len(asked) {
		return err
	}
	var unbind, bind strings.Builder
	var faults []error
	for i, binding := range bindings {
		holder := strings.TrimSpace(answers[i+1])
		if binding.Key != "" && strings.Contains(holder, binding.Sign) {
			continue
		}
		for bound := range strings.Lines(answers[0]) {
			// list-keys prints "bind-key -T prefix KEY COMMAND", with the key as a word of a config file.
			if words := strings.Fields(bound); strings.Contains(bound, binding.Sign) && len(words) > 3 && words[2] == "prefix" {
				fmt.Fprintf(&unbind, "unbind-key -T prefix -- %s\n", words[3])
			}
		}
		switch {
		case binding.Key == "":
		case holder == "" || slices.ContainsFunc(bindings, func(b Binding) bool { return strings.Contains(holder, b.Sign) }):
			bind.WriteString(line(append(Command{"bind-key", "-T", "prefix", "--", binding.Key}, binding.Command...)) + "\n")
		default:
			faults = append(faults, fmt.Errorf("prefix %s is in use, so it was left alone: choose another key, or off, with @agent_key_next or @agent_key_board", binding.Key))
		}
	}
	_, err = s.source(ctx, unbind.String()+bind.String())
	return errors.Join(append(faults, err)...)
}
