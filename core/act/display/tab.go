package display

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tmux-agent-state/tmux"
)

// tabs pairs a theme's tab formats with the options of agents.conf that draw them.
var tabs = [...]struct{ format, option string }{
	{"window-status-format", "@agent_tab"},
	{"window-status-current-format", "@agent_tab_current"},
}

// tabsRow holds the mark's ground and, for each tab, the theme's format and what was last prepared.
type tabsRow struct {
	Home          string `tmux:"@agent_home"`
	Ground        string `tmux:"E:@agent_ground"`
	Format        string `tmux:"window-status-format"`
	Source        string `tmux:"@agent_tab_source"`
	Ready         string `tmux:"@agent_tab_ready"`
	CurrentFormat string `tmux:"window-status-current-format"`
	CurrentSource string `tmux:"@agent_tab_current_source"`
	CurrentReady  string `tmux:"@agent_tab_current_ready"`
}

// prepareTabs puts the mark into a copy of each tab format that has changed. agents.conf
// can do that as it draws, but with regexes, which cost several times as much as the tab.
func prepareTabs(row tabsRow) [][]tmux.Command {
	var lines [][]tmux.Command
	prepare := func(option, format, source, prepared string) {
		ready, ok := withMark(format, row.Ground)
		if !ok {
			ready = "#{E:" + option + "_live}"
		}
		if row.Home != "" && (format != source || ready != prepared) {
			lines = append(lines, []tmux.Command{{"set-option", "-s", option + "_ready", ready}, {"set-option", "-s", option + "_source", format}})
		}
	}
	prepare(tabs[0].option, row.Format, row.Source, row.Ready)
	prepare(tabs[1].option, row.CurrentFormat, row.CurrentSource, row.CurrentReady)
	return lines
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
