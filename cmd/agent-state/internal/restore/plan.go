package restore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/shell"
)

// Plan is how an agent is to come back.
type Plan struct {
	saved.Agent
	app             app.App
	kind            core.Agent
	keepPermissions bool
	// args follow the program's name.
	args []string
	// Notes are sentences about what will differ from the launch.
	Notes []string
	// Obstacle is why the agent cannot come back, as far as that is known outside its new pane.
	Obstacle error
}

// HeldBack is the reason for not starting an agent that the person could still resume by hand.
type HeldBack string

func (h HeldBack) Error() string { return string(h) }

// PlanFor returns the plan for an agent. With keepPermissions, the flags that lift permission checks are repeated.
func PlanFor(world app.App, agent saved.Agent, keepPermissions bool) Plan {
	plan := Plan{Agent: agent, app: world, kind: world.Agents.Find(agent.Agent), keepPermissions: keepPermissions}
	args, restriction := plan.kind.Restore.Sort(agent.Flags), plan.restriction()
	plan.args = args.Safe
	switch lifted := words(args.Lifted); {
	case lifted == "", agent.Prompted && plan.kind.Remembered != nil: // the conversation's own mode counts
	case restriction != nil:
		plan.note("%s is left out, because you had since taken those permissions back.", lifted)
	case keepPermissions:
		plan.args = args.Repeatable
	default:
		plan.note("%s is left out, because it lifts permission checks; restore --keep-permissions repeats it.", lifted)
	}
	plan.args = append(plan.args, restriction...)
	if agent.Prompted {
		plan.args = append(plan.args, plan.kind.Restore.Resume, agent.SessionID)
	}
	if agent.Auto {
		plan.note("Auto-continue was on, and is off now; agent-state auto %s on switches it on again.", shell.Quote(agent.Name()))
	}
	plan.Obstacle = plan.obstacle(args.Unknown)
	return plan
}

func (p *Plan) note(text string, args ...any) { p.Notes = append(p.Notes, fmt.Sprintf(text, args...)) }

func (p Plan) restriction() []string {
	if p.kind.Restriction == nil || p.kind.Transcript == nil {
		return nil
	}
	return p.kind.Restriction(p.transcript())
}

// remembered returns the flags whose rights the conversation would bring back by itself, unless those may be kept.
func (p Plan) remembered() []string {
	if p.kind.Remembered == nil || p.kind.Transcript == nil || !p.Prompted || p.keepPermissions {
		return nil
	}
	return p.kind.Remembered(p.transcript(), p.kind.Folder(p.getenv))
}

func (p Plan) transcript() string {
	var pane core.Pane
	pane.Conversation.ID = p.SessionID
	return p.kind.Transcript(pane, p.getenv)
}

// obstacle is given the stored flags that the agent's description no longer knows.
func (p Plan) obstacle(unknown []string) error {
	folder, err := os.Stat(p.Dir)
	_, programErr := exec.LookPath(p.Program)
	missing := slices.Clone(p.Unrepeatable)
	for _, flag := range unknown {
		missing = append(missing, "the flag "+flag)
	}
	switch {
	case err != nil || !folder.IsDir():
		return fmt.Errorf("its folder %s is gone", p.app.Path(p.Dir))
	case p.kind.Restore.Resume == "":
		return errors.New("its description has no [restore] table")
	case p.Prompted && (p.SessionID == "" || p.SessionID[0] == '-'):
		return errors.New("it never gave its session's id; start it yourself, and choose the conversation in its own list")
	case len(missing) > 0:
		return HeldBack("it was started with " + strings.Join(missing, " and ") + ", which restore cannot repeat")
	case p.Wrapper && programErr != nil:
		return HeldBack("its launcher " + p.app.Path(cmp.Or(p.Program, p.Agent.Agent)) + " is gone")
	case p.Lifted != nil && !p.keepPermissions:
		return HeldBack(fmt.Sprintf("its launcher %s adds %s, which lifts permission checks; restore --keep-permissions allows that",
			p.app.Path(p.Program), words(p.Lifted)))
	}
	if flags := p.remembered(); flags != nil {
		return HeldBack(fmt.Sprintf("its conversation remembers %s, which lifts permission checks; restore --keep-permissions allows that", words(flags)))
	}
	if pid := p.openElsewhere(); pid != 0 {
		return fmt.Errorf("its conversation is open in process %d", pid)
	}
	return nil
}

// openElsewhere returns a process that has the conversation open, such as one outside tmux, or 0.
func (p Plan) openElsewhere() int {
	if !p.Prompted {
		return 0
	}
	for _, children := range proc.ReadTree() {
		for _, process := range children {
			if !process.Terminal || process.ProcessID == p.Process || p.launchedOld(process) {
				continue
			}
			process.Args = proc.Args(process.PID)
			if p.kind.Runs(process) && p.hasConversation(process) {
				return process.PID
			}
		}
	}
	return 0
}

// launchedOld reports whether a process belongs to the job of the saved agent, which may still be on its way out.
func (p Plan) launchedOld(process core.Process) bool {
	old, alive := proc.Reread(p.Process)
	return alive && old.Group == process.Group
}

func (p Plan) hasConversation(process core.Process) bool {
	getenv := proc.EnvOr(process.PID, p.app.Getenv)
	if getenv("HOME") != p.getenv("HOME") || p.kind.Folder(getenv) != p.kind.Folder(p.getenv) {
		return false
	}
	seen := state.NewArbiter(p.kind, process, getenv).Look(core.Pane{}, core.At(p.app.Now()), func() core.Screen { return core.Screen{} })
	if id := seen.Conversation.ID; id != "" {
		return id == p.SessionID
	}
	return slices.ContainsFunc(process.Args, func(arg string) bool { return strings.HasSuffix("="+arg, "="+p.SessionID) })
}

// Differences returns how a process with this environment and this confinement would differ from the launch, or nil.
func (p Plan) Differences(env, confinement []string) error {
	var found []string
	now := saved.Provider(p.kind, env, p.Key)
	both := maps.Clone(now)
	maps.Copy(both, p.Provider)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		switch {
		case now[name] == p.Provider[name]:
		case now[name] == "":
			found = append(found, name+" was set, and a new shell does not have it")
		case p.Provider[name] == "":
			found = append(found, name+" was not set, and a new shell has it")
		default:
			found = append(found, name+" has another value in a new shell")
		}
	}
	lost := slices.DeleteFunc(slices.Clone(p.Confinement), func(limit string) bool { return slices.Contains(confinement, limit) })
	if len(lost) > 0 {
		found = append(found, "it was confined ("+strings.Join(lost, ", ")+"), and a new shell is not")
	}
	if len(found) == 0 {
		return nil
	}
	return HeldBack(core.StripControls(strings.Join(found, "; ")))
}

// Conditions names what must be the same in the new pane's shell, or is empty.
func (p Plan) Conditions() string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Provider)), func(name string) bool { return name == "HOME" })
	return core.StripControls(strings.Join(append(names, p.Confinement...), ", "))
}

// environ returns a shell's environment with the stored variables in place of its own.
func (p Plan) environ(shell []string) []string {
	env := slices.DeleteFunc(slices.Clone(shell), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(p.kind.Restore.Variables, name)
	})
	return append(env, p.Variables...)
}

// getenv reads our environment as it would be with the stored variables.
func (p Plan) getenv(name string) string { return lookUp(p.environ(p.app.Environ()), name) }

func lookUp(env []string, name string) string {
	for _, entry := range env {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// program returns the path of the program, or else the agent's name, for the PATH to find after an upgrade.
func (p Plan) program() string {
	if _, err := exec.LookPath(p.Program); err != nil {
		return p.Agent.Agent
	}
	return p.Program
}

// Command returns the line that starts the agent in its folder, for a person to read or to run.
func (p Plan) Command() string {
	program := p.program()
	if found, _ := exec.LookPath(p.Agent.Agent); found == program {
		program = p.Agent.Agent
	}
	command := append([]string{program}, p.args...)
	if len(p.Variables) > 0 {
		command = slices.Concat([]string{"env"}, p.Variables, command)
	}
	return "cd " + words([]string{p.Dir}) + " && " + words(command)
}

func words(list []string) string {
	quoted := make([]string, len(list))
	for i, word := range list {
		quoted[i] = shell.Quote(word)
	}
	return core.StripControls(strings.Join(quoted, " "))
}
