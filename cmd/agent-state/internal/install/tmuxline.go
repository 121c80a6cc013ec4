package install

import (
	"os"
	"path/filepath"
	"slices"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/cmd/agent-state/internal/tmuxconf"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

const tmuxKind = "tmux.conf"

// tmuxConfPaths returns the files that tmux reads at its start: all of them, not only the first that it finds.
func tmuxConfPaths() []string {
	home := os.Getenv("HOME")
	return slices.Compact([]string{
		filepath.Join(home, ".tmux.conf"),
		filepath.Join(paths.XDG("XDG_CONFIG_HOME", os.Getenv), "tmux", "tmux.conf"),
		filepath.Join(home, ".config", "tmux", "tmux.conf"),
	})
}

// tmuxConfs returns those that are there. Oh my tmux's own file is not for editing: its .local stands for it.
func tmuxConfs() []dotfile.File {
	var confs []dotfile.File
	for _, path := range tmuxConfPaths() {
		conf, err := dotfile.Read(path)
		if local, _ := dotfile.Read(path + ".local"); local.Exists && tmuxconf.IsScript(conf.Text) && !Loads(conf.Text) {
			conf = local
		}
		if conf.Exists || err != nil {
			confs = append(confs, conf)
		}
	}
	return confs
}

// TmuxConf returns the tmux.conf that loads us, or else the one that should.
func TmuxConf() dotfile.File {
	confs := append(tmuxConfs(), dotfile.File{Path: tmuxConfPaths()[0]})
	for _, loads := range []func(string) bool{Loads, tmuxconf.HasPlugin} {
		if i := slices.IndexFunc(confs, func(conf dotfile.File) bool { return loads(conf.Text) }); i >= 0 {
			return confs[i]
		}
	}
	return confs[0]
}

// Loads reports whether a tmux.conf reads the installed agents.conf.
func Loads(text string) bool { return tmuxconf.HasLine(text) || loadsByHand(text) }

func loadsByHand(text string) bool {
	return slices.ContainsFunc(tmuxconf.Sourced(text), func(path string) bool {
		return filepath.Clean(paths.Expand(os.ExpandEnv(path), os.Getenv)) == ConfPath()
	})
}

// TmuxLine returns the line that loads agents.conf.
func TmuxLine() string {
	// source-file takes a pattern, and would take one in $HOME for a pattern too.
	if rest, below := belowHome(ConfPath()); below && tmux.Glob(os.Getenv("HOME")) == os.Getenv("HOME") {
		return tmuxconf.Line(`"$HOME` + tmux.Quote(tmux.Glob(rest))[1:])
	}
	return tmuxconf.Line(tmux.Quote(tmux.Glob(ConfPath())))
}

func tmuxPart(path string) part {
	return part{
		kind: tmuxKind, path: path, clue: "agent-state/agents.conf", snippet: TmuxLine(), mode: 0o644,
		add: func(text string) (string, error) {
			if loadsByHand(text) {
				return text, nil
			}
			return tmuxconf.Add(text, TmuxLine())
		},
		remove: func(text, original string) (string, error) { return tmuxconf.Remove(text, original), nil },
	}
}
