package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// From a package, the installed folder holds a link to each program, and an agents.conf that reads the package's.
// So the agents' hooks and tmux.conf's line are the same as for copies, and name nothing that an upgrade moves.

// LinkedPackage returns the folder of the package that the install runs from, or "" if it has copies.
func LinkedPackage() string {
	target, _ := os.Readlink(Program("agent-state"))
	if folder, found := strings.CutSuffix(target, "/bin/agent-state"); found {
		return folder
	}
	return ""
}

// PackageConf returns the text of the agents.conf that stands for a package's. It cannot be a link,
// because tmux complains of one that leads nowhere, even with -q.
func PackageConf(folder string) string {
	return "# " + signature + ". It reads the package's file, and does nothing once that is gone.\n" +
		"source-file -q " + tmux.Quote(tmux.Glob(filepath.Join(folder, paths.PackagedConf))) + "\n" +
		"if -F '#{@agent_home}' { set -gF @agent_home '#{d:current_file}' }\n"
}

// packageFiles returns what is installed for a package.
func (j *job) packageFiles(folder string) ([]ownFile, error) {
	if strings.Contains(folder, "/nix/store/") {
		folder = j.inProfile(folder)
	}
	var files []ownFile
	for _, name := range Programs() {
		target := filepath.Join(folder, "bin", name)
		if _, err := os.Stat(target); err != nil {
			return nil, fmt.Errorf("%w; install the package again", err)
		}
		files = append(files, ownFile{path: Program(name), target: target})
	}
	return append(files, ownFile{path: ConfPath(), data: []byte(PackageConf(folder)), mode: 0o644}), nil
}

// inProfile returns a folder in Nix's store by its name in a profile, which follows upgrades.
func (j *job) inProfile(stored string) string {
	candidates := []string{LinkedPackage()}
	for _, bin := range append(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(os.Args[0])) {
		candidates = append(candidates, filepath.Join(bin, "../lib", filepath.Base(stored)))
	}
	for _, folder := range candidates {
		if filepath.IsAbs(folder) && !strings.Contains(folder, "/nix/store/") && sameFile(folder, stored) {
			return folder
		}
	}
	j.note("%s is in no Nix profile on your PATH, so install again after each upgrade.", stored)
	return stored
}

// Reload moves the running servers and plugins on to a package that has been upgraded. It writes no file.
func Reload(options Options) error {
	j, err := begin(options)
	if err != nil {
		return err
	}
	defer j.unlock()
	defer endAll(streamHooks(j.Known))
	j.eachServer("update", "updated", func(ctx context.Context, server tmux.Info) error {
		home, err := server.Server.Option(ctx, "@agent_home")
		if home == "" {
			return err
		}
		conf := filepath.Join(home, "agents.conf")
		if _, err := os.Stat(conf); err != nil { // the user's own line reads the package's file
			conf = filepath.Join(home, paths.PackagedConf)
		}
		return errors.Join(retire(ctx, server), load(ctx, server, conf))
	})
	return j.finish()
}

func sameFile(path, other string) bool {
	first, _ := os.Stat(path)
	second, _ := os.Stat(other)
	return os.SameFile(first, second)
}
