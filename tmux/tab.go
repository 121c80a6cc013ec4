package tmux

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// tabs pairs a theme's tab formats with the options of agents.conf that draw them.
var tabs = [...]struct{ format, option string }{
	{"window-status-format", "@agent_tab"},
	{"window-status-current-format", "@agent_tab_current"},
}

// tabFields reads the mark's ground and, for each tab, the theme's format and what was last prepared.
func tabFields() []string {
	fields := []string{"E:@agent_ground"}
	for _, tab := range tabs {
		fields = append(fields, tab.format, tab.option+"_source", tab.option+"_ready")
	}
	return fields
}

// prepareTabs puts the mark into a copy of each tab format that has changed. agents.conf
// can do that as it draws, but with regexes, which cost several times as much as the tab.
func prepareTabs(fields []string) []Command {
	var commands []Command
	for i, tab := range tabs {
		format, source, prepared := fields[1+3*i], fields[2+3*i], fields[3+3*i]
		ready, ok := withMark(format, fields[0])
		if !ok {
			ready = "#{E:" + tab.option + "_live}"
		}
		if format != source || ready != prepared {
			commands = append(commands, Command{"if-shell", "-F", "#{" + tab.option + "}", line(
				Command{"set-option", "-g", tab.option + "_ready", ready},
				Command{"set-option", "-g", tab.option + "_source", format})})
		}
	}
	return commands
}

// withMark returns the format with the mark after its leading styles and separators, or on the ground if it has none.
// It fails if only drawing can tell where those end, as with a script or a condition.
func withMark(format, ground string) (string, bool) {
	rest, styles := format, "default" // played again as one, since tmux pays for each
	for rest != "" {
		char, size := utf8.DecodeRuneInString(rest)
		if style, _, closed := strings.Cut(rest, "]"); closed && strings.HasPrefix(style, "#[") {
			if strings.Count(style, "{") != strings.Count(style, "}") {
				return "", false
			}
			styles, size = styles+" "+style[len("#["):], len(style)+1
		} else if char == '#' || char == '%' || unicode.IsLetter(char) || unicode.IsDigit(char) {
			break
		}
		rest = rest[size:]
	}
	for _, text := range []string{"#I", "#W", "#T", "#{window_index}", "#{window_name}"} {
		if lead := strings.TrimSuffix(format, rest); strings.HasPrefix(rest, text) {
			if lead == "" {
				lead = ground
			}
			return lead + "#{E:@agent_mark}#[" + styles + "]" + rest, true
		}
	}
	return "", false
}
