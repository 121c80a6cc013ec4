package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/paths"
)

// Keep saves a copy of the settings that were read from a file, which stands in for what a later edit breaks.
// The heartbeat calls it, and so do the commands that change the file.
func Keep(path string, config Config) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(lastGoodPath()) // it must not speak for a file that is written later
	} else {
		keep(config)
	}
}

func lastGoodPath() string { return filepath.Join(paths.State(), "last-config.toml") }

// lastGood returns the copy that Keep saved. With none, nobody knows what the user allows, so nothing is recorded.
func lastGood() Config {
	config := Default()
	if text, _ := os.ReadFile(lastGoodPath()); len(text) == 0 || toml.Unmarshal(text, &config) != nil {
		config = Default()
		config.History = false
	}
	return config
}

// keep never fails: a full or read-only state folder only loses the copy.
func keep(config Config) {
	text, _ := toml.Marshal(config)
	if kept, _ := os.ReadFile(lastGoodPath()); bytes.Equal(kept, text) {
		return
	}
	_ = os.MkdirAll(paths.State(), 0o700)
	_ = disk.Replace(lastGoodPath(), text)
}

// restore gives a key, such as "sound.volume", the value that it has in another Config.
func (c *Config) restore(key string, from Config) {
	if to := c.field(key); to.IsValid() {
		to.Set(from.field(key))
	}
}
