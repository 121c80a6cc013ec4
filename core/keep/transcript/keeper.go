package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/tmux"
)

const (
	copyEvery = 500 * time.Millisecond
	// retryAfter keeps a full disk from having a big record read twice a second.
	retryAfter = 10 * time.Second
)

// Keeper grows a file for each conversation. It works in its own goroutine, and only Close waits for that.
type Keeper struct {
	server     tmux.Server
	stop, done chan struct{}
	copies     map[identity]*conversation

	mutex  sync.Mutex
	agents core.Registry
	// panes holds the panes with an agent, by id. ended holds them as they were before a conversation left them.
	panes map[string]core.Pane
	ended []core.Pane
}

// identity is one conversation in one pane.
type identity struct{ pane, agent, id, record string }

func identify(pane core.Pane) identity {
	return identity{pane.ID, pane.Agent, pane.Conversation.ID, pane.Usage.Transcript}
}

// Keep starts a Keeper.
func Keep(server tmux.Server) *Keeper {
	k := &Keeper{server: server, stop: make(chan struct{}), done: make(chan struct{}), copies: map[identity]*conversation{}, panes: map[string]core.Pane{}}
	go func() {
		defer close(k.done)
		for ticks := time.Tick(copyEvery); ; {
			select {
			case <-ticks:
				k.round(false)
			case <-k.stop:
				k.round(true)
				return
			}
		}
	}()
	return k
}

// Follow tells of all the server's panes.
func (k *Keeper) Follow(agents core.Registry, panes []core.Pane) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.agents = agents
	for id := range k.panes {
		if !slices.ContainsFunc(panes, func(pane core.Pane) bool { return pane.ID == id }) {
			k.see(core.Pane{ID: id})
		}
	}
	for _, pane := range panes {
		k.see(pane)
	}
}

// See tells of one pane that has changed.
func (k *Keeper) See(pane core.Pane) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.see(pane)
}

func (k *Keeper) see(pane core.Pane) {
	if old, known := k.panes[pane.ID]; known && (pane.State() == core.None || identify(old) != identify(pane)) {
		k.ended = append(k.ended, old)
	}
	if delete(k.panes, pane.ID); pane.State() != core.None {
		k.panes[pane.ID] = pane
	}
}

// Close copies each conversation once more, and ends the Keeper.
func (k *Keeper) Close() {
	close(k.stop)
	<-k.done
}

func (k *Keeper) round(last bool) {
	k.mutex.Lock()
	agents, ended := k.agents, len(k.ended)
	panes := slices.AppendSeq(k.ended, maps.Values(k.panes))
	k.ended = nil
	k.mutex.Unlock()
	live := map[identity]*conversation{}
	for i, pane := range panes {
		c := cmp.Or(k.copies[identify(pane)], &conversation{})
		c.update(k.server, agents.Of(pane), pane, last || i < ended)
		if i >= ended {
			live[identify(pane)] = c
		}
	}
	k.copies = live
}

// conversation joins an agent's record to our file.
type conversation struct {
	record record
	file   file
	// revision is the pane's when the record was last looked for, and captured its Changed when the screen was last kept.
	revision int
	captured core.UnixMicro
	failed   core.UnixMicro
	logged   string
}

// update copies what is new. After a failure it starts afresh, from what the file has.
func (c *conversation) update(server tmux.Server, agent core.Agent, pane core.Pane, last bool) {
	now := core.At(time.Now())
	if c.failed.Within(retryAfter, now) && !last {
		return
	}
	err := c.copy(server, agent, pane, last)
	if err = cmp.Or(err, c.file.close()); errors.Is(err, errBusy) {
		*c = conversation{}
	} else if err != nil {
		if err.Error() != c.logged {
			errlog.Error("agent-heartbeat", fmt.Errorf("keep a transcript: %w", err))
		}
		*c = conversation{failed: now, logged: err.Error()}
	}
}

func (c *conversation) copy(server tmux.Server, agent core.Agent, pane core.Pane, last bool) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = errlog.Panic(cause)
		}
	}()
	if c.record.path == "" && (c.revision != pane.Revision || pane.State().Active() || last) { // the search reads folders
		c.record, c.revision = record{path: recordPath(agent, pane), message: agent.Message}, pane.Revision
		if c.record.path != "" {
			c.file = file{name: fileName(pane.Agent, cmp.Or(pane.Conversation.ID, c.record.path))}
		}
	}
	switch {
	case c.record.path != "":
		if !c.record.changed() {
			return nil
		}
		if c.file.has != nil && !c.file.untouched() {
			c.record.rewind()
		}
		return c.record.read(c.file.add)
	case agent.Transcript != nil: // its record is yet to come
		return nil
	case pane.Turn == 0, pane.State() == core.Working && !last, pane.Changed == c.captured: // a screen is kept when the work stops
		return nil
	}
	c.captured = pane.Changed
	text, err := Screen(context.Background(), server, pane)
	if err != nil || text == "" {
		return nil // the pane has closed
	}
	if c.file.name == "" {
		id := cmp.Or(pane.Conversation.ID, fmt.Sprint(server.PID, pane.ID, pane.PID, pane.Owner))
		c.file = file{name: fileName(pane.Agent, id), shown: &shown{}}
	}
	return c.file.addScreen(text, core.At(time.Now()))
}
