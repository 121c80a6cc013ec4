// Package search finds words in what people and their agents have said. It scans the transcripts, and keeps no index.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/keep/transcript"
)

// sideBySide is how many conversations are searched at once.
const sideBySide = 4

// Conversation is that of a pane, of a session with no pane, or of an agent that has ended.
type Conversation struct {
	// Pane is zero for an agent that has ended, unless its pane still shows it as crashed.
	Pane core.Pane
	// Ended is nil for an agent that runs.
	Ended *saved.Agent
	// Name, Agent and SessionID are safe to show.
	Name, Agent, SessionID string
}

// Match is a conversation that has all the words.
type Match struct {
	Conversation
	// Line is a short piece of a message around the words, safe to show.
	Line string
}

// Unread is a conversation that did not match and could not be read in full.
type Unread struct {
	Conversation
	// Why is safe to show.
	Why string
}

// Result is in the order of the roster, with the agents that have ended last.
type Result struct {
	Matches []Match
	Unread  []Unread
}

// Find searches the conversations of a roster's Agents, Outside and Ended for the words of a query, whatever their case.
// They may stand in different messages. A query with no word matches nothing. The only error is that of ctx.
func Find(ctx context.Context, agents roster.Roster, query string) (Result, error) {
	if strings.TrimSpace(query) == "" {
		return Result{}, nil
	}
	all := conversations(agents)
	lines, errs := make([]string, len(all)), make([]error, len(all))
	var group sync.WaitGroup
	turns := make(chan struct{}, sideBySide)
	for i := 0; i < len(all) && ctx.Err() == nil; i++ {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			words := newFinder(query)
			errs[i] = words.search(ctx, agents, all[i])
			if words.matched() {
				lines[i] = cmp.Or(words.line, "…")
			}
		})
	}
	group.Wait()
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	var result Result
	for i, conversation := range all {
		if lines[i] != "" {
			result.Matches = append(result.Matches, Match{conversation, lines[i]})
		} else if errs[i] != nil {
			result.Unread = append(result.Unread, Unread{conversation, core.StripControls(errs[i].Error())})
		}
	}
	return result, nil
}

// conversations gives each once: a crashed agent is both in its pane and among those that have ended.
func conversations(agents roster.Roster) (all []Conversation) {
	for _, pane := range slices.Concat(agents.Agents, agents.Outside) {
		if !slices.ContainsFunc(all, func(other Conversation) bool { return other.Pane.ID == pane.ID }) {
			all = append(all, Conversation{
				Pane: pane, Name: core.SanitizeLine(pane.Name()),
				Agent: core.SanitizeLine(pane.Agent), SessionID: core.SanitizeLine(pane.Conversation.ID),
			})
		}
	}
	for _, agent := range agents.Ended {
		ended := Conversation{
			Ended: &agent, Name: agent.Name(),
			Agent: core.SanitizeLine(agent.Agent), SessionID: core.SanitizeLine(agent.SessionID),
		}
		crashed := slices.IndexFunc(all, func(other Conversation) bool {
			return other.Pane.Crashed() && other.Pane.ID == agent.Pane && other.SessionID == ended.SessionID
		})
		if crashed >= 0 {
			all[crashed].Ended = &agent
		} else {
			all = append(all, ended)
		}
	}
	return all
}

// search reads the first of a conversation's files that can be read, or else the screen.
func (f *finder) search(ctx context.Context, agents roster.Roster, c Conversation) error {
	var files []transcript.File
	var missing error
	if c.Ended != nil {
		kind := agents.App.Agents.Find(c.Ended.Agent)
		files = transcript.OfEnded(kind, c.Ended.SessionID, c.Ended.Transcript, launchEnv(agents, kind, *c.Ended))
		if c.Ended.Prompted {
			missing = errors.New("it has left no transcript; agent-state config set transcripts true keeps one from now on")
		}
	} else {
		kind := agents.Adapter(c.Pane)
		files = transcript.Of(kind, c.Pane)
		if kind.Transcript != nil && c.Pane.Conversation.Task() != "" {
			missing = errors.New("its transcript was not found")
		}
	}
	var problem error
	for _, file := range files {
		err := f.scan(ctx, file)
		if err == nil {
			return nil
		}
		notYet := errors.Is(err, errNoMessage) && missing == nil
		if problem == nil && !notYet && !errors.Is(err, fs.ErrNotExist) {
			if pathError, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathError.Err
			}
			problem = fmt.Errorf("%s: %w", agents.App.Path(file.Path), err)
		}
	}
	problem = cmp.Or(problem, missing)
	if c.Pane.ID == "" || c.Pane.Outside() {
		return problem
	}
	screen, err := transcript.Screen(ctx, agents.Server, c.Pane)
	for line := range strings.Lines(screen) {
		f.read(line)
	}
	return cmp.Or(problem, err)
}

// launchEnv reads our environment, but for the variables that were stored with an agent or were not set for it.
func launchEnv(agents roster.Roster, kind core.Agent, agent saved.Agent) core.Getenv {
	return func(name string) string {
		for _, entry := range agent.Variables {
			if value, found := strings.CutPrefix(entry, name+"="); found {
				return value
			}
		}
		if slices.Contains(kind.Restore.Variables, name) {
			return ""
		}
		return agents.App.Getenv(name)
	}
}
