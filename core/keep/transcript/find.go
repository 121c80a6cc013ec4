package transcript

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"tmux-agent-state/core"
)

// File is one that may hold a conversation.
type File struct {
	Path string
	// JSON is true for an agent's record, and false for our copy of it.
	JSON bool
	// Message reads one line.
	Message func(line string) (core.Message, bool)
}

// Of returns the record of a pane's conversation, if its agent has one.
func Of(agent core.Agent, pane core.Pane) []File {
	return records(agent, recordPath(agent, pane))
}

// OfEnded returns where the conversation of an agent that has ended may be, the best first: in the record that it named,
// in the one that its environment leads to, and in our copy.
func OfEnded(agent core.Agent, id, named string, getenv core.Getenv) (files []File) {
	if id == "" {
		return nil
	}
	if agent.Transcript != nil {
		var pane core.Pane
		pane.Conversation.ID = id
		found := agent.Transcript(pane, getenv)
		pane.Usage.Transcript = named
		files = records(agent, agent.Transcript(pane, getenv), found)
	}
	kept := file{name: fileName(agent.Name, id)}
	return append(files, File{Path: kept.find(), Message: keptLine})
}

func records(agent core.Agent, paths ...string) (files []File) {
	for _, path := range slices.Compact(paths) {
		if path != "" {
			files = append(files, File{Path: path, JSON: true, Message: agent.Message})
		}
	}
	return files
}

var headingLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^## (User|Assistant|Error|Screen)(, \d{4}-\S+)?\n`)
})

// keptLine reads a line of our copy. One that the format has added is no message.
func keptLine(line string) (core.Message, bool) {
	added := line == header || strings.HasPrefix(line, endMark) || headingLine().MatchString(line)
	return core.Message{Text: line}, !added && strings.TrimSpace(line) != ""
}
