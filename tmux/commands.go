package tmux

import (
	"context"
	"strings"
)

// Option returns a global option, or "".
func (s Server) Option(ctx context.Context, name string) (string, error) {
	value, err := s.Run(ctx, Command{"show-options", "-gqv", name})
	return strings.TrimSuffix(value, "\n"), err
}

// SetGlobal sets a global option, or unsets it if value is empty.
func SetGlobal(option, value string) Command {
	if value == "" {
		return Command{"set-option", "-gu", option}
	}
	return Command{"set-option", "-g", option, value}
}

// SetOnPane is SetGlobal for a pane's option.
func SetOnPane(pane, option, value string) Command {
	if value == "" {
		return Command{"set-option", "-pu", "-t", pane, option}
	}
	return Command{"set-option", "-p", "-t", pane, option, value}
}

// SwitchOnPane sets a pane's option to 1, or unsets it.
func SwitchOnPane(pane, option string, on bool) Command {
	if on {
		return SetOnPane(pane, option, "1")
	}
	return SetOnPane(pane, option, "")
}

// Require returns a command that fails, and so ends its line, unless a condition holds in a pane.
// It stands in for if-shell, because tmux never frees the commands that are given to that.
func Require(pane, condition string) Command {
	return Command{"show-options", "-sv", "-t", pane, "#{?#{&&:#{==:#{pane_id}," + pane + "}," + condition + "},exit-empty," + unmet + "}"}
}

// unmet is no option, so that asking for it fails.
const unmet = "condition-unmet"

// Equals returns the condition that a variable has a value.
func Equals(variable, value string) string { return "#{==:#{" + variable + "}," + Literal(value) + "}" }

type environmentMark struct{}

// ShowEnvironment prints the variables that the server gives to the programs that it starts.
func ShowEnvironment() []Command {
	return []Command{Print[environmentMark](), {"show-environment", "-g"}, Print[environmentMark]()}
}

// Environment returns what ShowEnvironment has printed, or nil.
func Environment(printed string) map[string]string {
	parts := strings.Split(printed, rowStart[environmentMark]())
	if len(parts) != 3 {
		return nil
	}
	version, entries, _ := strings.Cut(parts[1], rowEnd)
	variables := map[string]string{}
	for entry := range strings.SplitSeq(unescape(strings.Clone(entries), version), "\n") {
		if name, value, ok := strings.Cut(entry, "="); ok {
			variables[name] = value
		}
	}
	return variables
}
