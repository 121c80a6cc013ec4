package hookfile

import (
	"path/filepath"

	"tmux-agent-state/core"
)

// Format has Find, Add, Remove and Snippet for one kind of settings file.
type Format struct {
	Find    func(text string, owns Owns) ([]core.Hook, error)
	Add     func(text string, setup core.Setup, command string, owns Owns) (string, error)
	Remove  func(text, original string, owns Owns) (string, error)
	Snippet func(setup core.Setup, command string) string
}

// For returns the Format of a file: TOML if its name says so, and else JSON.
func For(path string) Format {
	if filepath.Ext(path) == ".toml" {
		return Format{findTOML, addTOML, removeTOML, snippetTOML}
	}
	return Format{Find, Add, Remove, Snippet}
}
