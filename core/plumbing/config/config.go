// Package config reads config.toml. Every key is optional.
package config

import (
	"os"
	"slices"
	"time"
)

// Config is the user's settings, with the defaults filled in.
type Config struct {
	Discover          bool     `toml:"discover"`
	QuestionIsBlocked bool     `toml:"question_is_blocked"`
	History           bool     `toml:"history"`
	Transcripts       bool     `toml:"transcripts"`
	Remote            bool     `toml:"remote"`
	RemotePrograms    []string `toml:"remote_programs"`
	Relay             bool     `toml:"relay"`
	Lang              string   `toml:"lang"`
	Sound             Sound    `toml:"sound"`
	Alerts            Alerts   `toml:"alerts"`
	Auto              Auto     `toml:"auto"`
	Agents            []Agent  `toml:"agent,omitempty"`

	agentsFolder string
	problems     []Problem
}

// Problems returns what is wrong in the config and in the descriptions beside it. Only a Cache's Config knows them.
func (c Config) Problems() []Problem { return c.problems }

// Auto is the [auto] table.
type Auto struct {
	After        Duration `toml:"after"`
	MaxTurns     int      `toml:"max_turns"`
	CompactAbove int      `toml:"compact_above"` // per cent
}

// Default returns the settings of a user with no config.toml.
func Default() Config {
	return Config{
		Discover: true, History: true, Remote: true, Sound: defaultSound(), Alerts: defaultAlerts(),
		Auto: Auto{After: Duration(10 * time.Minute), MaxTurns: 10, CompactAbove: 70},
	}
}

// Cache holds the config for a long-lived program.
type Cache struct {
	Config Config
	loaded bool
	files  []os.FileInfo
}

// Refresh reads the config again if its file or a description beside it has changed, and reports whether it did.
// It keeps what it reads as the last good settings.
func (c *Cache) Refresh(path string) bool {
	var files []os.FileInfo
	for _, path := range append(agentFiles(agentsFolder(path)), path) {
		if file, err := os.Stat(path); err == nil {
			files = append(files, file)
		}
	}
	if c.loaded && slices.EqualFunc(files, c.files, func(a, b os.FileInfo) bool {
		return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
	}) {
		return false
	}
	config, problems := Read(path)
	Keep(path, config)
	_, inDescriptions := config.OwnAgents()
	config.problems = append(problems, inDescriptions...)
	c.Config = config
	c.loaded, c.files = true, files
	return true
}
