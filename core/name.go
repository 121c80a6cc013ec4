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

// Named returns the panes with each Alias set, so that no two agents have one name.
// top and branch give a directory's work tree and branch, or "". They are asked only where it matters.
func Named(panes []Pane, top, branch func(dir string) string) []Pane {
	panes = slices.Clone(panes)
	names := map[*Pane]string{}
	reserved := map[string][]*Pane{} // Find tries these words before a name that the person did not give
	for i := range panes {
		pane := &panes[i]
		if pane.Alias = ""; !pane.listed() {
			continue
		}
		if names[pane] = pane.Name(); pane.givenName() == "" {
			names[pane] = pane.plainName(cmp.Or(top(pane.LocalDir()), pane.folder()))
		}
		for _, key := range fixedKeys {
			reserved[key(*pane)] = append(reserved[key(*pane)], pane)
		}
	}
	extend(names, "@", func(p *Pane) string { return branch(p.LocalDir()) })
	extend(names, ":", func(p *Pane) string { return SanitizeLine(p.Agent) })
	for name, group := range rivals(names) {
		for _, pane := range group {
			taken := pane.givenName() == "" && slices.ContainsFunc(reserved[name.text], func(other *Pane) bool { return other != pane })
			if pane.Alias = name.text; len(group) > 1 || taken {
				pane.Alias += pane.ID
			}
			if pane.Alias == pane.plainName(pane.folder()) {
				pane.Alias = ""
			}
		}
	}
	return panes
}

// nameKey sets a name that the person gave apart from a folder's, which has to give way to it.
type nameKey struct {
	text  string
	given bool
}

// rivals groups the agents by name.
func rivals(names map[*Pane]string) map[nameKey][]*Pane {
	groups := map[nameKey][]*Pane{}
	for pane, name := range names {
		key := nameKey{name, name == SanitizeLine(pane.givenName())}
		groups[key] = append(groups[key], pane)
	}
	return groups
}

// extend adds a word to equal names, if it is not the same word for all of them.
func extend(names map[*Pane]string, joint string, word func(*Pane) string) {
	for _, group := range rivals(names) {
		if !slices.ContainsFunc(group[1:], func(pane *Pane) bool { return word(pane) != word(group[0]) }) {
			continue
		}
		for _, pane := range group {
			if word := word(pane); word != "" {
				names[pane] += joint + word
			}
		}
	}
}

// Who returns the kind of agent, with the host or container of a remote one: "claude@devbox".
func (p Pane) Who() string {
	if p.Remote() {
		return SanitizeLine(p.Agent + "@" + p.Origin.Host)
	}
	return SanitizeLine(p.Agent)
}
