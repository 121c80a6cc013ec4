package install

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/core/plumbing/paths"
)

// receipt is what installs have done outside our own folders. Without it an uninstall still
// works, but looks only where its environment points and may leave an empty file or folder.
type receipt struct {
	// Edits are by path.
	Edits map[string]edit `json:"edits"`
	// Folders are those that an install made.
	Folders []string `json:"folders"`
}

type edit struct {
	// Kind is an agent's name, tmuxKind or forwarderKind.
	Kind string `json:"kind"`
	// Original is the backup from before our first edit, or "" if there was no file.
	Original string `json:"original"`
}

func receiptPath() string { return filepath.Join(paths.State(), "installed.json") }

func loadReceipt() receipt {
	var r receipt
	data, _ := os.ReadFile(receiptPath())
	if json.Unmarshal(data, &r) != nil || r.Edits == nil {
		r.Edits = map[string]edit{}
	}
	return r
}

func (r *receipt) save() error {
	err := r.makeFolder(paths.State(), 0o700)
	if err == nil {
		data, _ := json.MarshalIndent(r, "", "  ")
		err = dotfile.Write(receiptPath(), append(data, '\n'), 0o600)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", receiptPath(), err)
	}
	return nil
}

// makeFolder is MkdirAll that notes what it makes. The mode is that of the last folder.
func (r *receipt) makeFolder(path string, mode os.FileMode) error {
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		return err
	}
	if err := r.makeFolder(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if !slices.Contains(r.Folders, path) {
		r.Folders = append(r.Folders, path)
	}
	return os.MkdirAll(path, mode)
}

// original returns a file's text before our first edit, and whether we made the file.
// Where that is not known, the present text stands in.
func (r *receipt) original(file dotfile.File) (text string, created bool) {
	edit, known := r.Edits[file.Path]
	if known && edit.Original == "" && !file.Linked() {
		return "", true
	}
	if backup, err := os.ReadFile(edit.Original); err == nil {
		return string(backup), false
	}
	return file.Text, false
}
