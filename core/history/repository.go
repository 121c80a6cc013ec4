package history

import (
	"os"
	"path/filepath"
	"strings"

	"tmux-agent-state/core/tail"
)

// Repository returns the main work tree of the git repository that holds a directory, the repository itself if it is bare, or "".
func Repository(dir string) string {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		info, err := os.Stat(filepath.Join(dir, ".git"))
		switch {
		case err == nil && info.IsDir():
			return dir
		case err == nil:
			return mainTree(dir)
		case dir == filepath.Dir(dir):
			return ""
		}
	}
	return ""
}

// mainTree follows a .git file. A submodule has one too, but no commondir, and stays a repository of its own.
func mainTree(top string) string {
	common := pathIn(pathIn(top, ".git"), "commondir")
	switch {
	case common == "":
		return top
	case filepath.Base(common) == ".git" || filepath.Base(common) == ".bare":
		return filepath.Dir(common)
	}
	return common
}

// pathIn returns the path that one of git's one-line files holds, or "".
func pathIn(dir, file string) string {
	const maxSize = 4 << 10
	if dir == "" {
		return ""
	}
	for line := range tail.Lines(filepath.Join(dir, file), maxSize) {
		path := strings.TrimPrefix(strings.TrimSpace(line), "gitdir: ")
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(dir, path)
	}
	return ""
}
