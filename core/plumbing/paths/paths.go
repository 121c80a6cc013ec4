// Package paths says where our files are.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Config returns the path of config.toml.
func Config() string {
	return filepath.Join(ours("XDG_CONFIG_HOME"), "config.toml")
}

// Data returns the installed folder, which holds bin/ and agents.conf.
func Data() string { return ours("XDG_DATA_HOME") }

// State returns the folder of the log, the history and the backups. Create it with mode 0700.
func State() string { return ours("XDG_STATE_HOME") }

// Program returns the path of another of our programs: they are installed side by side.
func Program(name string) string {
	self, err := os.Executable()
	if err == nil {
		if target, err := filepath.EvalSymlinks(self); err == nil {
			self = target
		}
		return filepath.Join(outsideCellar(filepath.Dir(self)), name)
	}
	return filepath.Join(Data(), "bin", name)
}

// Expand gives a path that starts with "~/" its home folder.
func Expand(path string, getenv func(string) string) string {
	if rest, belowHome := strings.CutPrefix(path, "~/"); belowHome {
		return filepath.Join(getenv("HOME"), rest)
	}
	return path
}

// XDG returns the folder that an XDG variable stands for. It ignores a relative path, as the specification asks.
func XDG(variable string, getenv func(string) string) string {
	if base := getenv(variable); filepath.IsAbs(base) {
		return filepath.Clean(base)
	}
	usual := map[string]string{"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share", "XDG_STATE_HOME": ".local/state"}
	return filepath.Join("/", getenv("HOME"), usual[variable])
}

func ours(variable string) string { return filepath.Join(XDG(variable, os.Getenv), "agent-state") }
