// Package tmuxconf adds one line to a tmux.conf and takes it out again, touching no other byte.
package tmuxconf

import (
	"regexp"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
)

var (
	// ours is the line as Add writes it, wherever agents.conf was at the time.
	ours = regexp.MustCompile(`(?m)^[ \t]*source-file -q "(?:[^"\\\n]|\\.)*/agent-state/agents\.conf" # tmux-agent-state[ \t\r]*$\n?`)
	// sourced is a line of the user's own that reads an agents.conf when tmux starts, as a key binding does not.
	sourced = regexp.MustCompile(`(?m)^[ \t]*(?:if[^#\n]*)?source(?:-file)?[ \t]+(?:-q[ \t]+)?["']?([^"'\s]*/agent-state/agents\.conf)`)
	// plugin is TPM's line for us.
	plugin = regexp.MustCompile(`(?m)^[^#\n]*@plugin[ \t].*tmux-agent-state`)
)

// Line returns the line for the path of agents.conf, which must be quoted for tmux.
func Line(quoted string) string { return "source-file -q " + quoted + " # tmux-agent-state" }

// HasLine reports whether the text has the line that Add writes.
func HasLine(text string) bool { return ours.MatchString(text) }

// Sourced returns each agents.conf that the user's own lines read, as they wrote its path.
func Sourced(text string) []string {
	var paths []string
	for _, match := range sourced.FindAllStringSubmatch(ours.ReplaceAllString(text, ""), -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// HasPlugin reports whether the text has TPM load us.
func HasPlugin(text string) bool { return plugin.MatchString(text) }

// IsScript reports whether the text is Oh my tmux's, which sh reads too: all but a here-document at its top.
func IsScript(text string) bool { return strings.HasPrefix(text, "# : <<") }

// Add puts the line in the place of an older one, or else at the end.
func Add(text, line string) (string, error) {
	if strings.Contains(text, "\x00") {
		return "", dotfile.ErrNotText
	}
	newline := dotfile.Newline(text)
	if ours.MatchString(text) {
		return ours.ReplaceAllStringFunc(text, func(old string) string { return strings.Replace(old, strings.TrimSpace(old), line, 1) }), nil
	}
	if first, rest, found := strings.Cut(text, "\n"); found && IsScript(text) {
		return first + "\n" + line + newline + rest, nil
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if strings.HasSuffix(strings.TrimSuffix(text, newline), `\`) { // it would continue into our line
		text += newline
	}
	return text + line + newline, nil
}

// Remove takes the line out. If nothing else has changed since original, the line ends that Add supplied go too.
func Remove(text, original string) string {
	line := strings.TrimSpace(ours.FindString(text))
	if added, _ := Add(original, line); line != "" && added == text {
		text = original
	}
	return ours.ReplaceAllString(text, "")
}
