package restore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// Exec becomes the agent that restore is reopening in this pane. It returns only if the agent is not started,
// and then leaves the reason in the agent's file for restore to tell.
func Exec(ctx context.Context, world app.App, key string, keepPermissions bool, out io.Writer) error {
	shell, pane := world.Environ(), world.Pane() // before the server's folders take the place of the shell's
	snapshot, err := store.Read(ctx, world.Server, pane, tmux.ShowEnvironment()...)
	if err != nil {
		return err
	}
	snapshot.AdoptFolders()
	agent, err := claim(ctx, key, saved.Identify(snapshot.Server), pane)
	if err != nil {
		return err
	}
	plan := PlanFor(world, agent, keepPermissions)
	err = plan.Differences(shell, proc.Confinement(os.Getpid(), snapshot.PID))
	if err == nil {
		fmt.Fprintln(out, plan.Command())
		err = plan.exec(shell)
	}
	agent.Reopening.Refusal = err.Error()
	return errors.Join(err, agent.Write())
}

// claim notes that this process is the agent from now on. The line that calls Exec works once, and only in its pane.
func claim(ctx context.Context, key string, server saved.Server, pane string) (saved.Agent, error) {
	lock, err := saved.Lock(ctx)
	if err != nil {
		return saved.Agent{}, err
	}
	defer lock.Close()
	agent, err := saved.Read(key)
	if err != nil || agent.Reopening.Server != server || agent.Reopening.Pane != pane || agent.Reopening.Started {
		return agent, errors.New("no agent is being reopened in this pane; to reopen one, run: agent-state restore")
	}
	self, _ := proc.Read(os.Getpid())
	agent.Reopening.Process, agent.Reopening.Started = self.ProcessID, true
	return agent, agent.Write()
}

func (p Plan) exec(shell []string) error {
	if err := os.Chdir(p.Dir); err != nil {
		return err
	}
	program, err := exec.LookPath(p.program())
	if err != nil {
		return fmt.Errorf("its program is gone, and a new shell finds no %s", p.Agent.Agent)
	}
	env := p.environ(shell)
	set := func(name, value string) {
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
		env = append(env, name+"="+value)
	}
	set("PWD", p.Dir)
	set("_", program)
	if p.NodeDir != "" { // a new shell may find another version of Node, or none
		set("PATH", p.NodeDir+":"+lookUp(shell, "PATH"))
	}
	return fmt.Errorf("run %s: %w", program, syscall.Exec(program, append([]string{program}, p.args...), env))
}
