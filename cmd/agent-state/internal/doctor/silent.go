package doctor

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/program"
	"tmux-agent-state/core/keep/errlog"
)

// wasSilent reports whether an agent's hooks said nothing through its latest turn, although they were in their file by then.
func wasSilent(agent, file string) bool {
	finished, silent := errlog.SilentTurn(agent)
	info, err := os.Stat(file)
	return silent && err == nil && info.ModTime().Before(finished)
}

func (r *Report) warnOfSilence(agent core.Agent, found Agent) {
	finished, _ := errlog.SilentTurn(agent.Name)
	running := agent.Setup.Product + " " + installedVersion(agent.Name)
	r.warn(agent.Name,
		fmt.Sprintf("%s; %s finished a turn %s and our hook said nothing of it, so its dot comes only from what it shows", found, running, ago(finished)),
		fmt.Sprintf("restart %s if it began before the install; if that does not help, its hooks have probably changed: upgrade tmux-agent-state, then run agent-state install --with-%s",
			agent.Setup.Product, agent.Name))
}

// installedVersion asks the agent's command.
func installedVersion(command string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	printed, _ := program.Env(nil).Output(ctx, command, "--version")
	if version := regexp.MustCompile(`\d+(\.\d+)+[\w.+-]*`).FindString(printed); version != "" {
		return version
	}
	return "(of an unknown version)"
}
