// Command agent-state is what a person types.
package main

import (
	"os"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/cli"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/paths"
)

func main() {
	server, inTmux := store.Current()
	world := app.App{
		Version: builtVersion(), Server: server, InTmux: inTmux,
		ConfigPath: paths.Config(), Program: paths.Program,
		Getenv: os.Getenv, Environ: os.Environ, Now: time.Now,
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
	}
	os.Exit(cli.Run(world.Loaded(), os.Args[1:]))
}
