package saved

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/paths"
)

const version = 2

func folder() string { return filepath.Join(paths.State(), "restore") }

// all leaves out the files that it cannot read, and those of a later version, so nothing ever changes them.
func all() (agents []Agent) {
	entries, _ := os.ReadDir(folder())
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") || !entry.Type().IsRegular() {
			continue
		}
		if agent, err := Read(entry.Name()); err == nil {
			agents = append(agents, agent)
		}
	}
	return agents
}

// Read returns the agent that has a Key.
func Read(key string) (Agent, error) {
	agent := Agent{Key: filepath.Base(key)}
	text, err := os.ReadFile(filepath.Join(folder(), agent.Key))
	if err == nil {
		err = json.Unmarshal(text, &agent)
	}
	switch {
	case err != nil:
		return agent, err
	case agent.Version == 1:
		return agent.fromVersion1(text), nil
	case agent.Version != version:
		return agent, fmt.Errorf("%s has a format that this version does not know", key)
	}
	agent.Launch = agent.mapPaths(fromJSON)
	return agent, nil
}

// fromVersion1 completes an agent of the first format, which left out what it did not know without a trace.
func (a Agent) fromVersion1(text []byte) Agent {
	var old struct {
		Crashed  bool
		Reopened core.UnixMicro
	}
	_ = json.Unmarshal(text, &old)
	a.Unrepeatable = []string{"flags and variables that an earlier version of agent-state did not store"}
	switch {
	case old.Crashed:
		a.Reason = Crashed
	case old.Reopened != 0: // it never came back, and the process is a shell
		a.Reason, a.Process = Lost, core.ProcessID{}
	default:
		return a
	}
	a.Ended = core.At(time.Now()) // the time is unknown, and must not make it expire
	return a
}

// Write stores the agent. After a power cut the file is the old one or the new one.
func (a Agent) Write() error {
	a.Version, a.Launch = version, a.mapPaths(toJSON)
	text, err := json.Marshal(a)
	if err = errors.Join(err, os.MkdirAll(folder(), 0o700)); err != nil {
		return err
	}
	if err := disk.Replace(filepath.Join(folder(), a.Key), append(text, '\n')); err != nil {
		return err
	}
	if folder, err := os.Open(folder()); err == nil {
		_, _ = folder.Sync(), folder.Close() // not every file system can
	}
	return nil
}

// Forget removes the agent's file, and those of earlier ends of its conversation, which would otherwise take its place.
func (a Agent) Forget() error {
	for _, other := range all() {
		if other.Key != a.Key && a.sameConversation(other) && !other.Runs() {
			_ = other.remove()
		}
	}
	return a.remove()
}

func (a Agent) remove() error { return os.Remove(filepath.Join(folder(), a.Key)) }

// Rename stores the name of a pane's agent at once, ahead of the heartbeat, since the server may end next.
func Rename(server Server, pane, name string) {
	for _, agent := range all() {
		if agent.Server == server && agent.Pane == pane && agent.Runs() {
			agent.Label = name
			_ = agent.Write() // the heartbeat tries again
		}
	}
}

// Running returns what is stored of an agent that runs.
func Running(server Server, process core.ProcessID) (Agent, bool) {
	for _, agent := range all() {
		if agent.Server == server && agent.Process == process && agent.Ended == 0 {
			return agent, true
		}
	}
	return Agent{}, false
}

// NoteClosed notes that the person has ended an agent, so that it does not count as lost if its server ends next.
func NoteClosed(ctx context.Context, key string) error {
	lock, err := Lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	agent, err := Read(key)
	if err != nil {
		return err
	}
	agent.Ended, agent.Reason = cmp.Or(agent.Ended, core.At(time.Now())), Closed
	return agent.Write()
}

// Lock makes those who change the files of ended agents take turns. Closing the file gives it up.
func Lock(ctx context.Context) (*os.File, error) {
	lock, err := os.Open(folder())
	if err != nil {
		return nil, err
	}
	if err := disk.Lock(ctx, lock); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// tryLock is Lock that does not wait.
func tryLock() (*os.File, error) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return Lock(ctx)
}

// mapPaths returns the launch with a function applied to each text that may hold any bytes.
func (l Launch) mapPaths(change func(string) string) Launch {
	l.Dir, l.Program, l.NodeDir = change(l.Dir), change(l.Program), change(l.NodeDir)
	l.Flags, l.Variables = slices.Clone(l.Flags), slices.Clone(l.Variables)
	for _, words := range [][]string{l.Flags, l.Variables} {
		for i := range words {
			words[i] = change(words[i])
		}
	}
	return l
}

// toJSON keeps a text that is not UTF-8, which JSON cannot hold, as a NUL and a quoted string. No path has a NUL.
func toJSON(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return "\x00" + strconv.Quote(text)
}

func fromJSON(text string) string {
	if quoted, marked := strings.CutPrefix(text, "\x00"); marked {
		text, _ = strconv.Unquote(quoted)
	}
	return text
}
