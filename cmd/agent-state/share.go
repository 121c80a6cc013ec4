//go:build ignore

// This program writes a release's man page and completions: go run cmd/agent-state/share.go FOLDER
package main

import (
	"log"
	"os"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the folder to write to")
	}
	_ = os.Setenv("XDG_CONFIG_HOME", os.DevNull) // the builder's own agents must not get into the page
	if err := cli.WriteShare(app.App{Getenv: os.Getenv}.Loaded(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
