package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/hookfile"
	"tmux-agent-state/core"
)

// signature is in the first lines of each file that is wholly ours.
const signature = "Installed by tmux-agent-state"

// HookStatus is how far an agent is hooked.
type HookStatus struct {
	File string
	// Hooked means that the file has something of ours, and Current that it has all that is needed.
	Hooked, Current bool
	// Hooks are our entries in its settings.
	Hooks []core.Hook
}

// Inspect reads an agent's file. Where that fails, Hooked is a guess from its text.
func Inspect(agent core.Agent) (HookStatus, error) {
	p := agentPart(agent, agentFile(agent))
	file, err := dotfile.Read(p.path)
	status := HookStatus{File: p.path, Hooked: strings.Contains(file.Text, p.clue)}
	if err == nil && !p.whole {
		status.Hooks, err = hookfile.For(p.path).Find(file.Text, ownsHook(agent))
		if err == nil {
			status.Hooked = len(status.Hooks) > 0
		}
	}
	text, _ := p.add(file.Text)
	status.Current = status.Hooked && text == file.Text && besideIsCurrent(agent)
	return status, err
}

func agentFile(agent core.Agent) string { return agent.Setup.File(os.Getenv) }

func hookProgram(agent core.Agent) string { return "agent-hook-" + agent.Name }

func agentPart(agent core.Agent, path string) part {
	if isBeside(agent, path) || agent.Setup.Plugin != "" {
		return pluginPart(agent, path)
	}
	command, owns := hookCommand(Program(hookProgram(agent))), ownsHook(agent)
	format := hookfile.For(path)
	var leaves []string
	for _, name := range agent.Setup.Leaves {
		leaves = append(leaves, filepath.Join(filepath.Dir(path), name))
	}
	return part{
		kind: agent.Name, path: path, clue: "/agent-state/bin/" + hookProgram(agent), mode: 0o600, leaves: leaves,
		snippet: format.Snippet(agent.Setup, command),
		add:     func(text string) (string, error) { return format.Add(text, agent.Setup, command, owns) },
		remove:  func(text, original string) (string, error) { return format.Remove(text, original, owns) },
	}
}

func pluginPart(agent core.Agent, path string) part {
	plugin := strings.ReplaceAll(agent.Setup.Plugin, "HOOK_PATH", javaScriptPath(Program(hookProgram(agent))))
	return part{
		kind: agent.Name, path: path, clue: signature, snippet: plugin, whole: true, mode: 0o644,
		add: func(text string) (string, error) {
			if text != "" && !strings.Contains(text, signature) {
				return "", errors.New("it is not ours; give it another name")
			}
			return plugin, nil
		},
		remove: func(text, _ string) (string, error) {
			if strings.Contains(text, signature) {
				return "", nil
			}
			return text, nil
		},
	}
}

// hookCommand runs no program but the hook. It ends well and in silence even if that is missing or Go's
// runtime cannot start, whose exit status 2 would be a veto. Codex asks for trust again if an entry's text changes.
func hookCommand(program string) string {
	return fmt.Sprintf("test ! -x %[1]s || %[1]s >/dev/null 2>&1 || true", shellPath(program))
}

// belowHome splits off HOME, so that a synced dotfile also works where HOME is another.
func belowHome(path string) (rest string, below bool) {
	if rest, below := strings.CutPrefix(path, filepath.Clean(os.Getenv("HOME"))+"/"); below {
		return "/" + rest, true
	}
	return path, false
}

func shellPath(path string) string {
	rest, below := belowHome(path)
	rest = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace(rest)
	if below {
		return `"$HOME` + rest + `"`
	}
	return `"` + rest + `"`
}

func javaScriptPath(path string) string {
	rest, below := belowHome(path)
	literal, _ := json.Marshal(rest)
	if below {
		return "process.env.HOME + " + string(literal)
	}
	return string(literal)
}
