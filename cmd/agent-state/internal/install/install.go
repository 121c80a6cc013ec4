// Package install puts our files in place and hooks the agents.
package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	agentstate "tmux-agent-state"
	"tmux-agent-state/cmd/agent-state/internal/hookfile"
	"tmux-agent-state/core"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/tmux"
)

// Install installs the core and hooks the agents.
func Install(agents []core.Agent) error {
	programs, _ := filepath.Glob(paths.Program("agent-*"))
	bin, conf := filepath.Join(paths.Data(), "bin"), filepath.Join(paths.Data(), "agents.conf")
	for _, program := range programs {
		data, err := os.ReadFile(program)
		if err == nil {
			err = write(filepath.Join(bin, filepath.Base(program)), data, 0o755)
		}
		if err != nil {
			return err
		}
	}
	if err := write(conf, agentstate.Conf, 0o644); err != nil {
		return err
	}
	tmuxConf, line := filepath.Join(os.Getenv("HOME"), ".tmux.conf"), "source-file -q "+tmux.Quote(conf)+"\n"
	if old, _ := os.ReadFile(tmuxConf); !bytes.Contains(old, []byte(line)) {
		if err := write(tmuxConf, append(old, line...), 0o644); err != nil {
			return err
		}
	}
	for _, agent := range agents {
		if err := hook(agent.Setup, filepath.Join(bin, "agent-hook-"+agent.Name)); err != nil {
			return err
		}
	}
	return nil
}

func hook(setup core.Setup, program string) error {
	path := setup.File(os.Getenv)
	if setup.Plugin != "" {
		return write(path, []byte(strings.ReplaceAll(setup.Plugin, "HOOK_PATH", strconv.Quote(program))), 0o644)
	}
	old, _ := os.ReadFile(path)
	text := cmp.Or(string(old), "{}")
	if !json.Valid([]byte(text)) {
		return fmt.Errorf("%s is not valid JSON", path)
	}
	program = strings.Replace(program, os.Getenv("HOME"), "$HOME", 1)
	command := fmt.Sprintf(`test ! -x "%s" || exec "%s"`, program, program)
	for _, event := range setup.Events {
		group := map[string]any{"hooks": []any{map[string]any{"type": "command", "command": command, "timeout": setup.Timeout}}}
		if event.Matcher != "" {
			group["matcher"] = event.Matcher
		}
		var err error
		if text, err = hookfile.Add(text, event.Name, command, group); err != nil {
			return err
		}
	}
	return write(path, []byte(text), 0o600)
}

func write(path string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, mode); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
