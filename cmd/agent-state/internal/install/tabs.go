package install

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/tmuxconf"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// ByobuConf returns the file that byobu has tmux read in place of tmux.conf. It exists once byobu has run.
func ByobuConf() dotfile.File {
	home := os.Getenv("HOME")
	for _, folder := range []string{
		os.Getenv("BYOBU_CONFIG_DIR"), paths.XDG("XDG_CONFIG_HOME", os.Getenv) + "/byobu",
		home + "/.config/byobu", home + "/.local/share/byobu", home + "/.byobu",
	} {
		if !filepath.IsAbs(folder) {
			continue
		}
		if conf, _ := dotfile.Read(filepath.Join(folder, ".tmux.conf")); conf.Exists {
			return conf
		}
	}
	return dotfile.File{}
}

func (j *job) addByobuLine() {
	if conf := ByobuConf(); conf.Exists && !tmuxconf.HasPlugin(conf.Text) {
		j.add(tmuxPart(conf.Path))
	}
}

// isByobu reports whether a server reads ByobuConf as it starts.
func isByobu(server tmux.Info) bool {
	return strings.Contains(server.Configs, "byobu/profiles/tmuxrc") && ByobuConf().Exists
}

// mentionUnmarked names each session into whose tabs we cannot put the mark.
func (j *job) mentionUnmarked(ctx context.Context, server tmux.Server) {
	lines, _ := display.StatusLines(ctx, server)
	for _, line := range lines {
		if fault := line.OwnFormat(); line.Shown && !line.Marked && !line.Wrappable {
			j.note("In tmux, %s. To get a dot there, %s.", fault.Problem, fault.Fix)
		}
	}
}
