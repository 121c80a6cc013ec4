package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// Rule is an [[agent]] table: an agent known by its process and by what it shows.
type Rule struct {
	Name          string `toml:"name"`
	Process       string `toml:"process"`
	Except        string `toml:"except,omitempty"`
	BlockedTitle  string `toml:"blocked_title,omitempty"`
	WorkingTitle  string `toml:"working_title,omitempty"`
	IdleTitle     string `toml:"idle_title,omitempty"`
	BlockedScreen string `toml:"blocked_screen,omitempty"`
	WorkingScreen string `toml:"working_screen,omitempty"`
	IdleScreen    string `toml:"idle_screen,omitempty"`
	// Otherwise is the state when no pattern matches: "idle" (or ""), "working" or "unchanged".
	Otherwise string `toml:"otherwise,omitempty"`
}

// checkRules drops each rule that has a fault, so that the others go on working.
func (c *Config) checkRules() []fieldError {
	var faults []fieldError
	var valid []Rule
	for i, rule := range c.Agents {
		found := rule.check(fmt.Sprintf("agent.%d", i))
		if faults = append(faults, found...); len(found) == 0 {
			valid = append(valid, rule)
		}
	}
	c.Agents = valid
	return faults
}

func (r Rule) check(table string) []fieldError {
	var faults []fieldError
	add := func(key, format string, args ...any) {
		faults = append(faults, fieldError{table + key, fmt.Sprintf("agent %q is ignored: ", r.Name) + fmt.Sprintf(format, args...)})
	}
	if r.Name == "" || r.Process == "" {
		add("", "it needs a name and a process pattern")
	}
	if r.BlockedTitle+r.WorkingTitle+r.IdleTitle+r.BlockedScreen+r.WorkingScreen+r.IdleScreen == "" {
		add("", "it needs a title or screen pattern, such as working_screen")
	}
	if !slices.Contains([]string{"", "idle", "working", "unchanged"}, r.Otherwise) {
		add(".otherwise", `otherwise must be "idle", "working" or "unchanged"`)
	}
	patterns := map[string]string{
		"process": r.Process, "except": r.Except,
		"blocked_title": r.BlockedTitle, "working_title": r.WorkingTitle, "idle_title": r.IdleTitle,
		"blocked_screen": r.BlockedScreen, "working_screen": r.WorkingScreen, "idle_screen": r.IdleScreen,
	}
	for _, key := range slices.Sorted(maps.Keys(patterns)) {
		if _, err := regexp.Compile(patterns[key]); err != nil {
			add("."+key, "%s: %v", key, err)
		}
	}
	return faults
}
