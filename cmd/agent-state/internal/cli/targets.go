package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
)

// splitTargets returns the targets of a list. A comma divides them as a space does, unless it is part of a name.
func splitTargets[T any](list []string, find func(string) (T, error)) (targets []string) {
	for _, argument := range list {
		if _, err := find(argument); errors.Is(err, core.ErrUnknown) {
			targets = append(targets, strings.Split(argument, ",")...)
		} else {
			targets = append(targets, argument)
		}
	}
	return targets
}

// findOne is for a command that takes no list.
func findOne[T any](target string, find func(string) (T, error)) (found T, err error) {
	targets := splitTargets([]string{target}, find)
	if _, err := find(targets[0]); err == nil && len(targets) > 1 {
		return found, notAList(target)
	}
	return find(target)
}

func notAList(target string) error {
	return fmt.Errorf("this command takes one agent, and %q is a list; run it once for each", target)
}

// withAgent is withRoster for the one agent that a target names.
func (c *commands) withAgent(target string, work func(context.Context, roster.Roster, core.Pane) error) error {
	return c.withRoster(func(ctx context.Context, agents roster.Roster) error {
		pane, err := findOne(target, agents.Find)
		if err != nil {
			return err
		}
		return work(ctx, agents, pane)
	})
}

// panesOf returns the panes that a list names, each once, for a command that needs no agent there. With no list it is our own pane.
// It starts no heartbeat, so that explain sees things as they are.
func (c *commands) panesOf(list []string) (server tmux.Server, panes []core.Pane, err error) {
	if len(list) == 0 && c.Pane() == "" {
		return server, nil, errors.New("name a pane, such as %3; agent-state list shows those that have an agent")
	}
	if len(list) == 0 {
		list = []string{c.Pane()}
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	agents, err := roster.Peek(ctx, c.App)
	if err != nil {
		return server, nil, err
	}
	find := func(target string) (core.Pane, error) { return findPane(ctx, agents, target) }
	for _, target := range splitTargets(list, find) {
		pane, err := find(target)
		if err != nil {
			return server, nil, err
		}
		if !slices.ContainsFunc(panes, func(other core.Pane) bool { return other.ID == pane.ID }) {
			panes = append(panes, pane)
		}
	}
	return agents.Server, panes, nil
}

// findPane takes a target for an agent's name, or else for one of tmux's, or else for an agent's number.
func findPane(ctx context.Context, agents roster.Roster, target string) (core.Pane, error) {
	pane, err := core.Find(agents.Agents, target)
	if !errors.Is(err, core.ErrUnknown) || target == "" {
		return pane, err
	}
	snapshot, err := store.Read(ctx, agents.Server, target)
	if _, gone := errors.AsType[tmux.GoneError](err); gone {
		return agents.Find(target)
	}
	if err != nil {
		return pane, err
	}
	return snapshot.Panes[0], nil
}

// anyPane is the help's account of panesOf.
const anyPane = `TARGET may also be any tmux target, and with none it is this pane.
tmux has the first claim on a bare number here, so write an agent's number as '#2'.`
