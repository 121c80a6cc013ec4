package dotfile

import (
	"os"
	"path/filepath"

	"tmux-agent-state/core/observe/git"
)

// Private reports whether the file is closed to all but its owner.
func (f File) Private() bool { return !f.Exists || f.info.Mode()&0o077 == 0 }

// MakePrivate closes the file to all but its owner, wherever its links lead. A later Replace keeps it so.
func (f *File) MakePrivate() error {
	if f.Private() {
		return nil
	}
	if err := os.Chmod(f.target, f.info.Mode().Perm()&0o700); err != nil {
		return cause(err)
	}
	info, err := os.Stat(f.target)
	if err == nil {
		f.info = info
	}
	return cause(err)
}

// WorkTree returns the git work tree in which the file is written, or "".
func (f File) WorkTree() string {
	folder, _ := filepath.EvalSymlinks(f.Folder())
	return git.Top(folder)
}
