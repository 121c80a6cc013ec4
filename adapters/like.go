package adapters

import (
	"reflect"

	"tmux-agent-state/core/plumbing/config"
)

// inherit fills in what a description leaves out from the shipped one that it is like. What tells the two apart is never taken over.
func inherit(description config.Agent) config.Agent {
	if description.Like == "" {
		return description
	}
	parent := inherit(read("agents/" + description.Like + ".toml"))
	parent.Product, parent.Process, parent.Path, parent.Folder, parent.Tried = "", "", "", nil, ""
	parent.Hooks.OldPlugins, parent.Hooks.ManagedFiles, parent.Restore.Variables = nil, nil, nil
	if description.StartTitle+description.WorkingTitle+description.IdleTitle+description.BlockedTitle == "" {
		parent.Remote = config.Remote{} // behind a link it could not be told from its parent
	}
	fill(reflect.ValueOf(&description).Elem(), reflect.ValueOf(parent))
	return description
}

func fill(own, parent reflect.Value) {
	if own.Kind() == reflect.Struct {
		for i := range own.NumField() {
			fill(own.Field(i), parent.Field(i))
		}
	} else if own.IsZero() {
		own.Set(parent)
	}
}
