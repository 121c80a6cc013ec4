package core

import (
	"slices"
	"strings"
	"time"
)

const (
	// MoshPrefix is what mosh puts before a title.
	MoshPrefix = "[mosh] "
	// spinnerTime is how long a title that says working is followed, while no agent shows on the screen.
	spinnerTime = 3 * time.Second
	// titleTime is the same for any other title of an agent's. A menu may cover the agent, or the title may have outlived it.
	titleTime = time.Minute
)

// MayBeRemote reports whether a pane's title or path calls for a look behind a link. No other pane gets one.
func (r Registry) MayBeRemote(title, path string) bool {
	title = farTitle(title)
	return strings.HasPrefix(path, RelayPrefix) || slices.ContainsFunc(r, func(agent Agent) bool { return agent.knownBy(title) })
}

// farTitle returns a pane's title as the program behind the link has set it.
func farTitle(title string) string { return strings.TrimPrefix(title, MoshPrefix) }

func (a Agent) knownBy(title string) bool {
	return a.WatchRemote != nil && (a.StartTitle.Match(title) || a.TitleStates.Read(title) != None)
}

// LinkReader reads whatever is behind one link: a tmux that relays its agents, or an agent by its title and screen.
type LinkReader struct {
	Agents Registry
	Link   ProcessID

	relay   relayReader
	readers map[string]func(View) Evidence // by agent
	nothing Debounce
}

// Read returns what is there. more is false once further looks are of no use.
func (l *LinkReader) Read(view View) (seen Observation, more bool) {
	screen, pane := view.Screen(), view.Pane
	screen.Title = farTitle(screen.Title)
	view.Screen = func() Screen { return screen }
	owns := pane.Owner == l.Link
	if relay, live := l.relay.read(screen.Path, owns && pane.Source == FromRelay, view.Now); live {
		return Observation{Relay: &relay}, true
	}
	patience := spinnerTime
	for _, agent := range l.Agents {
		recorded := owns && pane.Source == FromAgent && agent.Name == pane.Agent && agent.WatchRemote != nil
		if !recorded && (owns || !agent.knownBy(screen.Title)) {
			continue
		}
		evidence := l.reader(agent)(view)
		if recorded || evidence.State != None {
			return Observation{Agent: agent.Name, ProcessStatus: evidence.Remote, Evidence: evidence}, true
		}
		if !agent.TitleStates.Read(screen.Title).Active() {
			patience = titleTime
		}
	}
	if owns {
		return Observation{ProcessStatus: Dead}, true
	}
	return Observation{}, l.nothing.Pending(true, patience, view.Now)
}

func (l *LinkReader) reader(agent Agent) func(View) Evidence {
	if l.readers == nil {
		l.readers = map[string]func(View) Evidence{}
	}
	if l.readers[agent.Name] == nil {
		l.readers[agent.Name] = (&reader{agent: agent, watch: agent.WatchRemote(), started: true}).read
	}
	return l.readers[agent.Name]
}
