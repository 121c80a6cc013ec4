package launch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sys/unix"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/cmd/agent-state/internal/shellpane"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/plumbing/shell"
)

// longestLine is what a terminal on macOS keeps of a line, for a shell that has no editor of its own.
const longestLine = 1000

// Request is an agent to start. Only Kind is needed.
type Request struct {
	Kind, Name string
	// Dir is its folder. The default is ours.
	Dir    string
	Prompt string
	Flags  []string
	// Beside is a pane whose session gets the window. The default is the session that we run in.
	Beside string
	// Opened is told the pane's id as soon as there is one.
	Opened func(pane string)
	// path is what a new shell lacks in its PATH to find the agent, and the Node that most agents need.
	path string
}

// Kinds returns the agents that can be asked for. Some go by another name than their command's.
func Kinds(world app.App) (names []string) {
	for _, kind := range world.Agents {
		if (Request{Kind: kind.Name}).starts(kind) {
			names = append(names, kind.Name)
		}
	}
	return names
}

// Installed returns the Kinds that our PATH has. The person's shell may find more.
func Installed(world app.App) []string {
	return slices.DeleteFunc(Kinds(world), func(name string) bool { return !onPath(name) })
}

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

func (r Request) words() []string { return append([]string{r.Kind}, r.Flags...) }

func (r Request) starts(kind core.Agent) bool {
	return kind.Runs != nil && kind.Runs(core.Process{Args: r.words(), Terminal: true})
}

// line names the agent as the person would, so that an alias or a wrapper of theirs counts.
func (r Request) line() string {
	words := r.words()
	for i, word := range words {
		words[i] = shell.Quote(word)
	}
	if r.path != "" {
		words = append([]string{"env", "PATH=" + shell.Quote(r.path) + `:"$PATH"`}, words...)
	}
	return strings.Join(words, " ")
}

// checked returns the request with its folder and its name as they will be used, or says what is wrong with it.
func (r Request) checked(ctx context.Context, agents roster.Roster) (Request, error) {
	kind := agents.App.Agents.Find(r.Kind)
	switch {
	case kind.Runs == nil:
		return r, fmt.Errorf("%q is no kind of agent; these are: %s", r.Kind, strings.Join(Kinds(agents.App), ", "))
	case !r.starts(kind):
		return r, fmt.Errorf("the command %q would not start that agent's screen; start it yourself in a pane", r.line())
	case strings.ContainsFunc(r.line(), unicode.IsControl) || len(r.line()) > longestLine:
		return r, fmt.Errorf("the flags are typed into your shell, so they must be one line of at most %d bytes, with no tab", longestLine)
	}
	if r.Prompt != "" {
		if _, err := input.Prepare(kind, r.Prompt); err != nil {
			return r, err
		}
	}
	dir, err := checkFolder(agents.App, r.Dir)
	if err != nil {
		return r, err
	}
	r.Dir, r.Name = dir, core.SanitizeLine(r.Name)
	_, err = shellpane.Ask(ctx, agents.Server, dir, "type "+shell.Quote(r.Kind))
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // a start-up file may leave a process that holds the pipe
	case onPath(r.Kind):
		r.path = foldersOf(r.Kind, "node")
	default:
		return r, orTimeout(ctx, fmt.Errorf("%s is not installed: your shell finds no command of that name", r.Kind))
	}
	return r, nil
}

// foldersOf returns the folders in which our PATH finds programs, as a part of a PATH.
func foldersOf(programs ...string) string {
	var folders []string
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return strings.Join(slices.Compact(folders), ":")
}

// checkFolder returns a folder's whole path. tmux would silently start in another if it could not enter this one.
func checkFolder(world app.App, dir string) (string, error) {
	if dir == "~" || strings.HasPrefix(dir, "~/") { // a shell leaves it in --dir=~/x
		dir = world.Getenv("HOME") + dir[1:]
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("find the current folder: %w", err)
	}
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the folder %s does not exist", world.Path(dir))
	case err == nil && !info.IsDir():
		return "", fmt.Errorf("%s is not a folder", world.Path(dir))
	case err != nil || unix.Access(dir, unix.X_OK) != nil:
		return "", fmt.Errorf("the folder %s cannot be entered", world.Path(dir))
	}
	return dir, nil
}

// checkName refuses a word that already means another agent.
func checkName(ctx context.Context, world app.App, name string) error {
	agents, err := roster.Read(ctx, world)
	if err != nil {
		return err
	}
	for _, other := range agents.Panes {
		runs := other.State() != core.None || other.Phase == core.PhaseSuspended
		if _, err := core.Find([]core.Pane{other}, name); runs && err == nil {
			return fmt.Errorf("the name %s is taken: it means the agent in %s; choose another", name, other.ID)
		}
	}
	return nil
}
