// Package paths says where our files are.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Config returns the path of config.toml.
func Config() string {
	return filepath.Join(xdg("XDG_CONFIG_HOME", ".config"), "config.toml")
}

// Data returns the installed folder, which holds bin/ and agents.conf.
func Data() string { return xdg("XDG_DATA_HOME", ".local/share") }

// State returns the folder of the log, the history and the backups. Create it with mode 0700.
func State() string { return xdg("XDG_STATE_HOME", ".local/state") }

// Program returns the path of another of our programs: they are installed side by side.
func Program(name string) string {
	self, err := os.Executable()
	if err == nil {
		if target, err := filepath.EvalSymlinks(self); err == nil {
			self = target
		}
		return filepath.Join(filepath.Dir(self), name)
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

// xdg ignores a relative path in the variable, as the XDG specification asks.
func xdg(variable, fallback string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base = filepath.Join("/", os.Getenv("HOME"), fallback)
	}
	return filepath.Join(base, "agent-state")
}
