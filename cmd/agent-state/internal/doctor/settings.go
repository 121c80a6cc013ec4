package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/hookfile"
	"tmux-agent-state/core"
)

// switchedOff returns how to undo the user's setting that keeps a hook from running, or "" if there is none.
func switchedOff(agent core.Agent, hooks []core.Hook) string {
	for _, hook := range hooks {
		for _, off := range agent.Setup.Off(os.Getenv, hook) {
			switch key, value := strings.Join(off.Key, "."), valueAt(off.File, off.Key...); {
			case value == off.Value:
				return fmt.Sprintf("remove %s = %s from %s", key, off.Value, off.File)
			case hookfile.Lists(value, off.Value):
				return fmt.Sprintf("remove %q from %s in %s", off.Value, key, off.File)
			}
		}
	}
	return ""
}

// forbidden names the administrator's setting that keeps the user's hooks from running, or returns "".
func forbidden(managed core.Managed) string {
	var files []string
	for _, pattern := range managed.Files {
		found, _ := filepath.Glob(pattern)
		files = append(files, found...)
	}
	for _, key := range managed.NoHooks {
		for _, file := range slices.Backward(files) {
			if value := valueAt(file, key); value == "true" {
				return key + " in " + file
			} else if value != "" {
				break
			}
		}
	}
	return ""
}

// titleOff returns where the variable is set that keeps an agent from setting its title, or "" if it is not.
func titleOff(setup core.Setup) string {
	if setup.NoTitle == "" {
		return ""
	}
	file := setup.File(os.Getenv)
	inFile := valueAt(file, setup.EnvKey, setup.NoTitle)
	switch {
	case !slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(cmp.Or(inFile, os.Getenv(setup.NoTitle)))):
		return ""
	case inFile != "":
		return file
	}
	return "your environment"
}

// valueAt returns what a JSON or TOML file has at a key, as text.
func valueAt(path string, key ...string) string {
	file, _ := dotfile.Read(path)
	if !strings.HasSuffix(path, ".toml") {
		return hookfile.Value(file.Text, key)
	}
	var value any
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(file.Text, dotfile.BOM)), &value)
	for _, name := range key {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	return fmt.Sprint(value)
}
