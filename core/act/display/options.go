package display

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// Fault says what is not drawn or bound as it was asked for, and what to do.
type Fault struct{ Problem, Fix string }

const colorPrefix, glyphPrefix = "@agent_color_", "@agent_glyph_"

var (
	defaultLine = core.NewPattern(`^set -ogq (@\S+) '?(.*?)'?$`)
	bareHex     = core.NewPattern(`\A[[:xdigit:]]{6}\z`)
	// plainColor is a colour that every tmux knows, or one of its theme's.
	plainColor = core.NewPattern(`(?i)\A(#[[:xdigit:]]{6}|colou?r(1?\d?\d|2[0-4]\d|25[0-5])|9?[0-7]|default|terminal|theme\w+|` +
		`(bright)?(black|red|green|yellow|blue|magenta|cyan|white))\z`)
)

// IsOn reports whether a switch's value is one of the usual words for on.
func IsOn(value string) bool {
	return slices.Contains([]string{"on", "true", "yes", "1"}, strings.ToLower(value))
}

func isOff(value string) bool {
	return slices.Contains([]string{"off", "false", "no", "0", ""}, strings.ToLower(value))
}

// Defaults returns the options that people may set, with the values that conf, the text of agents.conf, gives them.
func Defaults(conf string) map[string]string {
	defaults := map[string]string{}
	for _, set := range defaultLine().FindAllStringSubmatch(conf, -1) {
		defaults[set[1]] = set[2]
	}
	return defaults
}

// readOptions returns those of the options that are set.
func readOptions(ctx context.Context, server tmux.Server, defaults map[string]string) (map[string]string, error) {
	names := slices.Sorted(maps.Keys(defaults))
	var query []tmux.Command
	for _, name := range names {
		query = append(query, tmux.Command{"show-options", "-gqv", name})
	}
	shown, err := server.AskEach(ctx, query)
	values := map[string]string{}
	for i, line := range shown[:min(len(shown), len(names))] {
		if line != "" {
			values[names[i]] = strings.TrimSuffix(line, "\n")
		}
	}
	return values, err
}

// Obey binds the keys and follows the switches, as the options now are. Before that, an option that was unset gets its
// default again, and a colour gets the # that it lacks.
func Obey(ctx context.Context, server tmux.Server, conf string) error {
	defaults := Defaults(conf)
	values, err := readOptions(ctx, server, defaults)
	if err != nil {
		return err
	}
	var mends []tmux.Command
	for name, standard := range defaults {
		switch value, set := values[name]; {
		case !set:
			values[name] = standard
			mends = append(mends, tmux.Command{"set-option", "-ogq", name, standard})
		case strings.HasPrefix(name, colorPrefix) && bareHex.Match(value):
			mends = append(mends, tmux.SetGlobal(name, "#"+value))
		}
	}
	return errors.Join(server.ExecEach(ctx, mends), BindKeys(ctx, server, values[bindings[0].option], values[bindings[1].option]),
		WrapTabs(ctx, server), PlaceStrip(ctx, server),
		MarkBorders(ctx, server, IsOn(values["@agent_borders"])), MarkTree(ctx, server, IsOn(values["@agent_tree"])))
}

// OptionFaults names each option whose value we cannot use. KeyFaults does that for the keys.
func OptionFaults(ctx context.Context, server tmux.Server, conf string) []Fault {
	defaults := Defaults(conf)
	values, _ := readOptions(ctx, server, defaults)
	var faults []Fault
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		wanted, verdict := "", "cannot be used"
		switch isSwitch := IsOn(value) || isOff(value); {
		case strings.HasPrefix(name, colorPrefix) && !isColor(ctx, server, value):
			wanted = "a colour such as '" + defaults[name] + "', colour208 or red"
			if !isColor(ctx, server, "orange") {
				verdict += ", unless it is one of X11's names: tmux 3.2 cannot be asked about those"
			}
		case strings.HasPrefix(name, glyphPrefix) && strings.ContainsFunc(value, unicode.IsControl):
			wanted = "text with no control character, such as " + defaults[name]
		case name == StripOption && value == "side":
		case name == StripOption && !isSwitch:
			wanted = "on, side or off"
		case defaults[name] == "off" && !isSwitch:
			wanted = "on or off"
		}
		if wanted != "" {
			faults = append(faults, Fault{
				Problem: fmt.Sprintf("%s is %q, which %s", name, value, verdict),
				Fix:     "in tmux.conf set it to " + wanted + ", and reload that",
			})
		}
	}
	return faults
}

// isColor lets attributes follow, as in "red,bold". tmux also knows X11's names, and tells them from 3.3.
func isColor(ctx context.Context, server tmux.Server, value string) bool {
	color, _, _ := strings.Cut(strings.ReplaceAll(value, " ", ","), ",")
	if plainColor.Match(color) {
		return true
	}
	rgb, _ := server.Run(ctx, tmux.Command{"display-message", "-p", "#{c:#{l:}" + tmux.Literal(color) + "}"})
	return !bareHex.Match(color) && bareHex.Match(strings.TrimSpace(rgb))
}
