// Package app is the world as the commands of agent-state see it. main builds it, and passes it down.
package app

import (
	"cmp"
	"io"
	"os"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/tmux"
)

// App is all that a command takes from outside its arguments.
type App struct {
	Version string
	// Server is the one that $TMUX names if InTmux, and otherwise tmux's default.
	Server tmux.Server
	InTmux bool

	// ConfigPath is that of config.toml, and Program returns the path of another of our programs.
	ConfigPath string
	Program    func(name string) string
	// Config, Problems and Agents are as Loaded has found them.
	Config   config.Config
	Problems []config.Problem
	Agents   core.Registry
	// Lang is the value of --lang, which goes before the setting.
	Lang string

	Getenv  func(name string) string
	Environ func() []string
	Now     func() time.Time

	In       *os.File
	Out, Err io.Writer
}

// Loaded returns the App with config.toml and the agents' descriptions as they are now.
func (a App) Loaded() App {
	a.Config, a.Problems = config.Read(a.ConfigPath)
	a.Agents = adapters.Load(a.Config)
	return a
}

// Language returns the one in which the person reads.
func (a App) Language() lang.Language { return lang.Choose(cmp.Or(a.Lang, a.Config.Lang)) }

// Pane returns the id of the pane that the command runs in. It is "" outside tmux, and for a key or a click.
func (a App) Pane() string { return a.Getenv("TMUX_PANE") }

// Path returns a path as the person is shown it.
func (a App) Path(path string) string { return format.Path(path, a.Getenv("HOME")) }
