package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	// Hooks are our entries in a JSON file.
	Hooks []core.Hook
	// Lacks are the optional events that have no entry.
	Lacks []core.Event
}

// Inspect reads an agent's file. Where that fails, Hooked is a guess from its text.
func Inspect(agent core.Agent) (HookStatus, error) {
	p := agentPart(agent, agentFile(agent))
	file, err := dotfile.Read(p.path)
	status := HookStatus{File: p.path, Hooked: strings.Contains(file.Text, p.clue)}
	if err == nil && !p.whole {
		status.Hooks, err = hookfile.Find(file.Text, ownsHook(agent))
		if err == nil {
			status.Hooked, status.Lacks = len(status.Hooks) > 0, lacking(agent.Setup, status.Hooks)
		}
	}
	text, _ := p.add(file.Text)
	status.Current = status.Hooked && text == file.Text
	return status, err
}

// lacking returns the optional events that an earlier install has left out.
func lacking(setup core.Setup, installed []core.Hook) []core.Event {
	return slices.DeleteFunc(slices.Clone(setup.Optional), func(event core.Event) bool {
		return len(installed) == 0 || has(installed, event)
	})
}

func has(installed []core.Hook, event core.Event) bool {
	return slices.ContainsFunc(installed, func(hook core.Hook) bool { return hook.Event == event })
}

func agentFile(agent core.Agent) string { return agent.Setup.File(os.Getenv) }

func hookProgram(agent core.Agent) string { return "agent-hook-" + agent.Name }

func agentPart(agent core.Agent, path string) part {
	if agent.Setup.Plugin != "" {
		return pluginPart(agent, path)
	}
	program := Program(hookProgram(agent))
	command, owns := hookCommand(program), ownsHook(agent)
	return part{
		kind: agent.Name, path: path, clue: "/agent-state/bin/" + hookProgram(agent), mode: 0o600,
		snippet: hookfile.Snippet(agent.Setup, command),
		add: func(text string) (string, error) {
			installed, _ := hookfile.Find(text, owns)
			needed, lacks := agent.Setup, lacking(agent.Setup, installed)
			needed.Events = slices.DeleteFunc(slices.Clone(needed.Events), func(event core.Event) bool { return slices.Contains(lacks, event) })
			for _, event := range needed.Retired {
				if has(installed, event) {
					needed.Events = append(needed.Events, event)
				}
			}
			return hookfile.Add(text, needed, command, owns, unguardedCommand(program))
		},
		remove: func(text, original string) (string, error) { return hookfile.Remove(text, original, owns) },
	}
}

// withUpgrade has an edit also add optional events, remove retired ones and replace unguarded commands. The hooks work without
// that, so a file that cannot be edited stays as it is, and so does a command that the agent would ask about again.
func withUpgrade(agent core.Agent, p part) part {
	file, _ := dotfile.Read(p.path)
	if p.whole || file.Writable() != nil {
		return p
	}
	add, program := p.add, Program(hookProgram(agent))
	var kept []string
	if agent.Setup.Trust != nil {
		kept = []string{unguardedCommand(program)}
	}
	p.add = func(text string) (string, error) {
		text, err := add(text)
		if err != nil {
			return "", err
		}
		upgraded, err := hookfile.Add(text, agent.Setup, hookCommand(program), ownsHook(agent), kept...)
		if err != nil { // it has comments
			return text, nil
		}
		return upgraded, nil
	}
	return p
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

// unguardedCommand is what earlier releases installed.
func unguardedCommand(program string) string {
	return fmt.Sprintf("test ! -x %[1]s || exec %[1]s", shellPath(program))
}

var shellWord = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s;])+`)

// ownsHook accepts a command that runs our hook, from wherever it was installed and however guarded, and does nothing else.
func ownsHook(agent core.Agent) hookfile.Owns {
	guards := strings.Fields("test [ ] ! -x || && exec true exit 0 >/dev/null 2>/dev/null 2>&1")
	return func(command string) bool {
		words := slices.DeleteFunc(shellWord.FindAllString(command, -1), func(word string) bool { return slices.Contains(guards, word) })
		return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
			return !strings.HasSuffix(strings.TrimRight(word, `"'`), "/agent-state/bin/"+hookProgram(agent))
		})
	}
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
