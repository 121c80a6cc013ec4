// Package git reads work trees and branches from git's files. Running git for each agent would be slow.
package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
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
	git := cmp.Or(pathIn(top, ".git"), filepath.Join(top, ".git")) // a worktree or a submodule has a file there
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

// Repository returns the main work tree of the repository that holds a directory, the repository itself if it is bare, or "".
func Repository(dir string) string {
	top := Top(dir)
	common := pathIn(pathIn(top, ".git"), "commondir") // a submodule has none, and stays a repository of its own
	if name := filepath.Base(common); name == ".git" || name == ".bare" {
		return filepath.Dir(common)
	}
	return cmp.Or(common, top)
}

// pathIn returns the path that one of git's one-line files holds, or "".
func pathIn(dir, file string) string {
	if dir == "" {
		return ""
	}
	path := strings.TrimPrefix(onlyLine(filepath.Join(dir, file)), "gitdir: ")
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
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
