package store

import (
	"path/filepath"
	"slices"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/git"
	"tmux-agent-state/tmux"
)

// aliasOption keeps the heartbeat's Alias for those who read one pane and no file, as a hook does.
const aliasOption = "@agent_alias"

// HeldNameOption keeps a pane's Held, so that its agent keeps its name whoever comes later.
const HeldNameOption = "@agent_held_name"

// Named returns all of a server's panes with their names as they are now. It reads git's files.
func Named(panes []core.Pane) []core.Pane {
	return core.Named(panes, git.Cached(git.Top), git.Cached(git.Branch))
}

// mendAliases stores those that differ. Both lists have the same panes in the same order.
func mendAliases(stored, named []core.Pane) [][]tmux.Command {
	var lines [][]tmux.Command
	for i, pane := range named {
		if pane.Record == (core.Record{}) {
			pane.Alias, pane.Held = "", core.HeldName{}
		}
		if pane.Held != stored[i].Held {
			lines = append(lines, []tmux.Command{tmux.SetOnPane(pane.ID, HeldNameOption, packHeld(pane.Held))})
		}
		if pane.Alias != stored[i].Alias {
			lines = append(lines, []tmux.Command{tmux.SetOnPane(pane.ID, aliasOption, pane.Alias)})
		}
	}
	return lines
}

func packHeld(held core.HeldName) string {
	if held == (core.HeldName{}) {
		return ""
	}
	return core.Pack(held)
}

// autoNamed reports whether tmux chose the window's name. Naming a window turns its automatic-rename off.
// Where that is off for all windows, one that nobody named is called after the program that it began with.
func (row paneRow) autoNamed() bool {
	program, _, _ := strings.Cut(strings.TrimPrefix(strings.Trim(row.Command, `"'`), "exec "), " ")
	return row.AutoRename || slices.Contains([]string{
		filepath.Base(program), filepath.Base(row.Shell), "sh", "bash", "zsh", "fish", "node", "tmux",
	}, row.Window)
}
