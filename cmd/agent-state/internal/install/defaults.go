package install

import (
	"context"
	"regexp"
	"slices"
	"strings"

	agentstate "tmux-agent-state"
	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/tmux"
)

// unsetOldDefaults unsets each option that has a default of the replaced agents.conf which is one no longer.
// The new file would take it for the user's choice. An option that tmux.conf names may be just that, and stays.
func (j *job) unsetOldDefaults(ctx context.Context, server tmux.Server) error {
	var commands []tmux.Command
	for _, set := range regexp.MustCompile(`(?m)^set -ogq (@\S+) '?(.*?)'?\n`).FindAllStringSubmatch(j.replacedConf, -1) {
		line, name, old := set[0], set[1], set[2]
		named := func(conf dotfile.File) bool { return strings.Contains(conf.Text, name) }
		if strings.Contains(string(agentstate.Conf), line) || slices.ContainsFunc(tmuxConfs(), named) {
			continue
		}
		if value, _ := server.Option(ctx, name); value == old {
			commands = append(commands, tmux.Command{"set-option", "-gqu", name})
		}
	}
	return server.ExecEach(ctx, commands)
}
