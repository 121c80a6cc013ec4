package core

import (
	"cmp"
	"path/filepath"
	"slices"
)

// Name returns what the pane's agent is called, wherever it is shown and as a target.
func (p Pane) Name() string { return SanitizeLine(cmp.Or(p.Alias, p.plainName(p.folder()))) }

// plainName is the name that needs no other pane: the person's own, or else a folder's.
func (p Pane) plainName(folder string) string {
	if folder != "" {
		folder = filepath.Base(folder)
	}
	return SanitizeLine(cmp.Or(p.givenName(), folder, p.Origin.Host, p.Window, p.Agent))
}

func (p Pane) givenName() string {
	if p.AutoNamed || p.Window == p.Agent {
		return p.Label
	}
	return cmp.Or(p.Label, p.Window)
}

// folder is where the agent works. A dead pane has no directory, and that of an ssh is not its agent's.
func (p Pane) folder() string {
	if p.Remote() {
		return p.Conversation.Dir
	}
	return cmp.Or(p.Dir, p.Conversation.Dir)
}

// LocalDir returns the agent's folder if that is on this machine, or "".
func (p Pane) LocalDir() string {
	if p.Remote() {
		return ""
	}
	return p.folder()
}

// HeldName is the name that an agent has been given, and the plain one from which that was made.
type HeldName struct {
	Plain string `json:",omitzero"`
	Name  string `json:",omitzero"`
}

// Named returns the panes with each Alias and Held set, so that no two agents have one name. An agent keeps the name
// that it holds for as long as its plain one is the same, and a newcomer takes no word that already means another agent.
// top and branch give a directory's work tree and branch, or "". They are asked only where it matters.
func Named(panes []Pane, top, branch func(dir string) string) []Pane {
	panes = slices.Clone(panes)
	var agents []*Pane
	for i := range panes {
		pane := &panes[i]
		held := pane.Held
		pane.Alias, pane.Held = "", HeldName{}
		if !pane.listed() && pane.Phase != PhaseSuspended {
			continue
		}
		pane.Held.Plain = pane.Name()
		if pane.givenName() == "" {
			pane.Held.Plain = pane.plainName(cmp.Or(top(pane.LocalDir()), pane.folder()))
		}
		if held.Plain == pane.Held.Plain {
			pane.Held = held
		}
		agents = append(agents, pane)
	}
	slices.SortStableFunc(agents, bySeniority)
	names := map[string]bool{}
	for i, pane := range agents {
		if pane.Held.Name == "" || names[pane.Held.Name] {
			pane.Held.Name = freeName(pane, agents[:i], branch)
		}
		names[pane.Held.Name] = true
		if pane.Held.Name != pane.plainName(pane.folder()) {
			pane.Alias = pane.Held.Name
		}
	}
	return panes
}

// bySeniority puts agents that run before those that have crashed, then those that hold a name, and then the older.
func bySeniority(a, b *Pane) int {
	last := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	return cmp.Or(
		last(a.Crashed())-last(b.Crashed()),
		last(a.Held.Name == "")-last(b.Held.Name == ""),
		cmp.Compare(a.Owner.Start, b.Owner.Start),
		len(a.ID)-len(b.ID),
		cmp.Compare(a.ID, b.ID),
	)
}

// freeName returns an agent's plain name, with a suffix if that means one of its seniors.
// The suffix is what sets it apart from the first senior with the same plain name, or else its pane's id.
func freeName(pane *Pane, seniors []*Pane, branch func(dir string) string) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(seniors, func(senior *Pane) bool { return senior.answersTo(name) })
	}
	plain := pane.Held.Plain
	if !taken(plain) {
		return plain
	}
	var choices []string
	if i := slices.IndexFunc(seniors, func(senior *Pane) bool { return senior.Held.Plain == plain }); i >= 0 {
		if own := branch(pane.LocalDir()); own != "" && own != branch(seniors[i].LocalDir()) {
			choices = append(choices, SanitizeLine(plain+"@"+own))
		}
		if pane.Agent != "" && pane.Agent != seniors[i].Agent {
			choices = append(choices, SanitizeLine(plain+":"+pane.Agent))
		}
	}
	if free := slices.DeleteFunc(choices, taken); len(free) > 0 {
		return free[0]
	}
	return plain + pane.ID
}

// Who returns the kind of agent, with the host or container of a remote one: "claude@devbox".
func (p Pane) Who() string {
	if p.Remote() {
		return SanitizeLine(p.Agent + "@" + p.Origin.Host)
	}
	return SanitizeLine(p.Agent)
}
