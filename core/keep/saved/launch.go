package saved

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

// Launch is how an agent was started. It holds no prompt and no secret.
type Launch struct {
	Dir     string `json:"directory"`
	Program string `json:"program"`
	// Wrapper means that Program is a script of the person's, which nothing else can stand in for.
	Wrapper   bool     `json:"wrapper,omitzero"`
	NodeDir   string   `json:"node_directory,omitzero"`
	Flags     []string `json:"flags,omitzero"`
	Variables []string `json:"variables,omitzero"`
	// Lifted are the flags that lift permission checks and that the Wrapper adds by itself.
	Lifted []string `json:"wrapper_lifts,omitzero"`
	// Provider has a hash for each variable that says where a conversation goes, by its name.
	Provider    map[string]string `json:"provider,omitzero"`
	Confinement []string          `json:"confinement,omitzero"`
	// Unrepeatable names each part of the launch that is not stored.
	Unrepeatable []string `json:"unrepeatable,omitzero"`
}

// harmlessLaunchers only find a program, or do nothing to it that a Launch does not hold.
var harmlessLaunchers = strings.Fields(`env time nice nohup caffeinate systemd-inhibit rlwrap login
	npm npx pnpm pnpx yarn bun bunx volta volta-shim mise asdf fnm agent-state`)

// commonProvider are the variables that can lead any agent's requests elsewhere.
var commonProvider = strings.Fields("HOME HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy LD_PRELOAD")

// job is the processes that one command has started, from the agent outwards.
type job []core.Process

// readJob returns nil if the agent has gone.
func readJob(owner core.ProcessID, server int) job {
	chain := proc.Ancestors(owner.PID)
	if len(chain) == 0 || chain[0].ProcessID != owner {
		return nil
	}
	end := 1
	for end < len(chain) && chain[end].Group == chain[0].Group && chain[end].PID != server {
		end++
	}
	return chain[:end]
}

// started returns the index of what the person ran: the agent, or the outermost launcher that goes by its name.
func (j job) started(kind core.Agent) int {
	at := 0
	for at+1 < len(j) && kind.Runs(j[at+1]) {
		at++
	}
	return at
}

// readLaunch returns the launch of a pane's agent, and its arguments. salt keeps a hash from being looked up.
func (j job) readLaunch(kind core.Agent, pane core.Pane, server int, salt string) (Launch, core.Arguments) {
	at := j.started(kind)
	started, env := j[at], proc.Environ(j[at].PID)
	interpreter, _ := filepath.EvalSymlinks(proc.Executable(started.PID))
	if len(started.Args) == 1 && pane.Conversation.Args != "" { // a program that overwrites its arguments may report them
		started.Args = strings.Split(pane.Conversation.Args, "\x00")
	}
	args := kind.Restore.Sort(started.Command()[1:])
	launch := Launch{
		Dir:         cmp.Or(pane.Dir, pane.Conversation.Dir),
		Wrapper:     at > 0 && started.RunsInShell(),
		Flags:       args.Repeatable,
		Provider:    Provider(kind, env, salt),
		Confinement: proc.Confinement(j[0].PID, server),
	}
	launch.Program = program(started, kind, launch.Dir)
	if filepath.Base(interpreter) == "node" {
		launch.NodeDir = filepath.Dir(interpreter)
	}
	if launch.Wrapper && args.Lifted == nil {
		launch.Lifted = kind.Restore.Sort(j[0].Command()[1:]).Lifted
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if value != "" && slices.Contains(kind.Restore.Variables, name) {
			launch.Variables = append(launch.Variables, entry)
		}
	}

	for _, flag := range args.Unknown {
		launch.Unrepeatable = append(launch.Unrepeatable, "the flag "+flag)
	}
	overwritten := len(started.Args) == 1 && !strings.Contains(started.Args[0], "/") && launch.NodeDir != ""
	if overwritten && kind.Remembered == nil || slices.Equal(started.Command()[1:], []string{"…"}) {
		launch.Unrepeatable = append(launch.Unrepeatable, "flags that could not be read")
	}
	if env == nil {
		launch.Unrepeatable = append(launch.Unrepeatable, "variables that could not be read")
	}
	launchers := j[at+1:]
	if !proc.SeesConfinement {
		launchers = append(launchers[:len(launchers):len(launchers)], replacedLauncher(started, launch.Program)...)
	}
	for _, launcher := range launchers {
		if !harmless(launcher, kind) {
			launch.Unrepeatable = append(launch.Unrepeatable, "the launcher "+core.SanitizeLine(launcher.Program()))
		}
	}
	return launch, args
}

func harmless(launcher core.Process, kind core.Agent) bool {
	if len(launcher.Args) == 1 { // npm puts its whole command in one argument
		launcher.Args = strings.Fields(launcher.Args[0])
	}
	return launcher.IsShell() || kind.Runs(launcher) || slices.Contains(harmlessLaunchers, launcher.Program())
}

// replacedLauncher returns the program that a shell ran, if that has since become the agent, as sandbox-exec does.
// bash and zsh leave its path in $_.
func replacedLauncher(started core.Process, program string) []core.Process {
	ran := proc.Env(started.PID)("_")
	ranFile, _ := os.Stat(ran)
	programFile, _ := os.Stat(program)
	if ran == "" || ran == proc.Env(started.Parent)("_") || os.SameFile(ranFile, programFile) {
		return nil
	}
	return []core.Process{{Args: []string{ran}}}
}

// program returns the path of what was started, or "". A login shell may have another PATH than the one that started it.
func program(process core.Process, kind core.Agent, dir string) string {
	candidates := []string{process.Path()}
	if !kind.Runs(process) || !strings.Contains(process.Path(), "/") { // a program may put any text in place of its arguments
		candidates = nil
		for _, folder := range filepath.SplitList(proc.EnvOr(process.PID, os.Getenv)("PATH")) {
			candidates = append(candidates, filepath.Join(folder, kind.Name))
		}
	}
	for _, path := range candidates {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if _, err := exec.LookPath(path); err == nil {
			return path
		}
	}
	return ""
}

// Provider returns a hash for each variable of an environment that says where the agent sends a conversation.
func Provider(kind core.Agent, env []string, salt string) map[string]string {
	hashes := map[string]string{}
	patterns := slices.Concat(kind.Restore.Provider, commonProvider)
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		matters := slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched
		})
		if matters && value != "" && !slices.Contains(kind.Restore.Variables, name) {
			sum := sha256.Sum256([]byte(salt + entry))
			hashes[name] = hex.EncodeToString(sum[:16])
		}
	}
	return hashes
}
