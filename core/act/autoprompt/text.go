// Package autoprompt reads the text of auto-continue, and types it when core/decide/auto says so.
package autoprompt

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/observe/git"
	"tmux-agent-state/core/plumbing/paths"
)

// Text is what auto-continue sends, and the file that it was read from, if any.
type Text struct{ Words, File string }

// command matches what an agent may run in place of sending it to the model. One of them runs Python after a $.
var command = core.NewPattern(`\A[\s\pZ]*(/|\$\$?\s)`)

// NewText returns a person's words as they will be typed, or says why they cannot be.
func NewText(words string) (Text, error) {
	words, err := input.Clean(words)
	if err != nil {
		return Text{}, err
	}
	if command.Match(words) {
		return Text{}, errors.New("the agent might run a text that starts with / or $ as a command; put a word before it")
	}
	return Text{Words: words}, nil
}

// ReadText is NewText for what a file holds now.
func ReadText(path string) (Text, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Text{}, err
	}
	if !info.Mode().IsRegular() {
		return Text{}, fmt.Errorf("%s is not a plain file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return Text{}, err
	}
	defer file.Close()
	words, err := io.ReadAll(io.LimitReader(file, input.MaxText+1))
	if err != nil {
		return Text{}, err
	}
	text, err := NewText(string(words))
	if err != nil {
		return Text{}, fmt.Errorf("%s: %w", path, err)
	}
	text.File = path
	return text, nil
}

// DefaultText returns the text of the user's own auto.md, or else "continue".
func DefaultText() (Text, error) {
	text, err := ReadText(filepath.Join(filepath.Dir(paths.Config()), "auto.md"))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, input.ErrEmpty) {
		return Text{Words: "continue"}, nil
	}
	return text, err
}

// ProjectFile returns the path of the .ai/auto.md in a folder or at the top of its work tree, or "".
// Whoever wrote the project wrote that, so it is never used unasked.
func ProjectFile(dir string) string {
	for _, folder := range []string{dir, git.Top(dir)} {
		path := filepath.Join(folder, ".ai", "auto.md")
		_, err := os.Lstat(path)
		if err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}
