package core

import (
	"slices"
	"strings"
)

// Restore says how to start an agent again. Only what it names is ever stored, so no prompt and no secret is.
type Restore struct {
	// Resume is the word that comes before a session's id. Without it, the agent is not kept.
	Resume string
	// Flags take a value, and Switches take none.
	Flags, Switches []string
	// Variables say where the agent's settings and conversations are.
	Variables []string
}

// Kept returns the flags worth keeping among a program's arguments.
func (r Restore) Kept(args []string) (kept []string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch name, _, joined := strings.Cut(args[i], "="); {
		case slices.Contains(r.Switches, args[i]), joined && slices.Contains(r.Flags, name):
			kept = append(kept, args[i])
		case slices.Contains(r.Flags, name) && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"):
			kept = append(kept, name, args[i+1])
			i++
		}
	}
	return kept
}

// SessionIn returns the id of the session that a command line resumes, or "". Some agents give it only at their next prompt.
func (r Restore) SessionIn(args []string) string {
	const shortest = 20 // the same place may hold a title or a number
	at := slices.Index(args, r.Resume) + 1
	if r.Resume == "" || at == 0 || at == len(args) {
		return ""
	}
	if id := args[at]; len(id) >= shortest && id[0] != '-' && PlainName(strings.ToLower(id)) && strings.ContainsAny(id, "0123456789") {
		return id
	}
	return ""
}
