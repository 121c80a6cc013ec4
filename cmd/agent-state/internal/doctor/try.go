package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"tmux-agent-state/adapters"
	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// TryOnPane says what a description, given by its name or its file, makes of a live pane.
func TryOnPane(description string, server tmux.Server, target string) ([]Fact, error) {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	snapshot, err := store.Read(ctx, server, target)
	if err != nil {
		return nil, fmt.Errorf("read pane %q: %w; `tmux list-panes -a` shows the panes", target, err)
	}
	pane := snapshot.Panes[0]
	return try(description, proc.ReadTree().Family(pane.PID), store.Screens(ctx, server, pane.ID)[pane.ID])
}

// TryOnFile is TryOnPane for a screen that tmux capture-pane -p has saved.
func TryOnFile(description, path, title string) ([]Fact, error) {
	const maxScreen = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; to save a screen, run: tmux capture-pane -p -t PANE > FILE", err)
	}
	defer file.Close()
	saved, err := io.ReadAll(io.LimitReader(file, maxScreen+1))
	if err != nil || len(saved) > maxScreen || strings.ContainsRune(string(saved), 0) {
		return nil, cmp.Or(err, fmt.Errorf("%s must be UTF-8 text of at most 1 MiB", path))
	}
	text := strings.Join(menu.Lines(strings.TrimPrefix(string(saved), dotfile.BOM)), "\n") + "\n"
	return try(description, nil, core.Screen{Title: title, Text: text, Unwrapped: text})
}

func try(name string, processes []core.Process, screen core.Screen) ([]Fact, error) {
	description, err := describe(name)
	if err != nil {
		return nil, err
	}
	verdict := adapters.Try(description, processes, screen)
	facts := []Fact{{"title", fmt.Sprintf("%q", screen.Title)}}
	for _, process := range processes {
		facts = append(facts, Fact{"command", core.SanitizeLine(strings.Join(process.Command(), " "))})
	}
	for _, trial := range verdict.Trials {
		result := fmt.Sprintf("no match for '%s'", trial.Pattern)
		if trial.Matched {
			result = fmt.Sprintf("matches %q", core.SanitizeLine(trial.Text))
		}
		facts = append(facts, Fact{trial.Key, result})
	}
	if options := verdict.Dialog.Options; len(options) > 0 {
		facts = append(facts, Fact{"dialog", fmt.Sprintf("%q, with %d options", verdict.Dialog.Subject, len(options))})
	}
	state := cmp.Or(verdict.State.String(), "unchanged")
	if verdict.Code != "" {
		state += fmt.Sprintf(" by these patterns; on this machine, code = %q has the last word", verdict.Code)
	}
	return append(facts, Fact{"state", state}), nil
}

// describe returns the description in a file, or that of an agent's name.
func describe(name string) (config.Agent, error) {
	settings, problems := config.Read(paths.Config())
	description, found := adapters.Describe(settings, name)
	if strings.HasSuffix(name, ".toml") {
		description, problems = config.ReadAgent(name)
		if len(problems) == 0 {
			problems = adapters.Check(config.Config{Agents: []config.Agent{description}})
		}
		found = len(problems) == 0
	} else if !found {
		problems = append(allProblems(settings, problems), config.Problem{
			Text: fmt.Sprintf("no agent is called %q; give a name from the manual or from your own descriptions, or a .toml file", name),
		})
	}
	if found {
		return description, nil
	}
	return description, asError(problems)
}
