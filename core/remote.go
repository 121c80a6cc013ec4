package core

import (
	"slices"
	"strings"
)

// MoshPrefix is what mosh puts before a title.
const MoshPrefix = "[mosh] "

// MayBeRemote reports whether a pane's title or path calls for a look behind a link. No other pane gets one.
func (r Registry) MayBeRemote(title, path string) bool {
	hasTitle := func(agent Agent) bool { return agent.HasRemoteTitle(FarTitle(title)) }
	return strings.HasPrefix(path, RelayPrefix) || slices.ContainsFunc(r, hasTitle)
}

// FarTitle returns a pane's title as the program behind the link has set it.
func FarTitle(title string) string { return strings.TrimPrefix(title, MoshPrefix) }

// HasRemoteTitle reports whether a title is the agent's, and the agent can be read from behind a link.
func (a Agent) HasRemoteTitle(title string) bool {
	return a.RemoteSources != nil && (a.StartTitle.Match(title) || a.TitleStates.Read(title) != None)
}
