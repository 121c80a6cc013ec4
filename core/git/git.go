// Package git reads work trees and branches from git's files. Running git for each agent would be slow.
package git

import (
	"os"
	"path/filepath"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/tail"
)

// Top returns the top of the git work tree that holds a directory, or "".
func Top(dir string) string {
	for filepath.IsAbs(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// Branch returns a directory's branch, or its commit if it has none.
func Branch(dir string) string {
	top := Top(dir)
	if top == "" {
		return ""
	}
	git := filepath.Join(top, ".git")
	if linked, ok := strings.CutPrefix(onlyLine(git), "gitdir: "); ok { // a worktree or a submodule
		if git = linked; !filepath.IsAbs(linked) {
			git = filepath.Join(top, linked)
		}
	}
	head := onlyLine(filepath.Join(git, "HEAD"))
	name, named := strings.CutPrefix(head, "ref: refs/heads/")
	switch {
	case name == ".invalid": // the reftable format keeps the name elsewhere
		return ""
	case named:
		return core.SanitizeLine(name)
	}
	const shortCommit = 7
	return core.SanitizeLine(head[:min(len(head), shortCommit)])
}

// Cached returns Top or Branch with a memory, so that it reads each directory once.
func Cached(read func(dir string) string) func(dir string) string {
	known := map[string]string{}
	return func(dir string) string {
		if _, ok := known[dir]; !ok {
			known[dir] = read(dir)
		}
		return known[dir]
	}
}

func onlyLine(path string) string {
	const maxSize = 4 << 10
	for line := range tail.Lines(path, maxSize) {
		return strings.TrimSpace(line)
	}
	return ""
}
