// Package dotfile reads and replaces files that belong to the user, so that none is damaged or lost.
package dotfile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"tmux-agent-state/core/plumbing/paths"
)

const maxSize = 16 << 20

// ErrChanged says that another program wrote a file after we read it.
var ErrChanged = errors.New("another program changed it meanwhile; try again")

// File is a file as it was read. Its errors leave the path to the caller.
type File struct {
	Path   string
	Text   string
	Exists bool
	// target is Path with its links followed.
	target string
	info   fs.FileInfo
}

// Read reads a file. A missing one is no error.
func Read(path string) (File, error) {
	file := File{Path: path, target: path}
	if !filepath.IsAbs(path) {
		return file, errors.New("the path is relative; give the variable that names its folder an absolute one")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if link, err := os.Readlink(path); err == nil {
			return file, fmt.Errorf("it is a link to %s, which does not exist", link)
		}
		return file, nil
	case err != nil:
		return file, cause(err)
	case !info.Mode().IsRegular():
		return file, errors.New("it is not a plain file")
	case info.Size() > maxSize:
		return file, errors.New("it is over 16 MiB")
	}
	text, err := os.ReadFile(path)
	if err == nil {
		file.target, err = filepath.EvalSymlinks(path)
	}
	file.Text, file.Exists, file.info = string(text), true, info
	return file, cause(err)
}

// Linked reports whether the file is a symbolic link.
func (f File) Linked() bool {
	_, err := os.Readlink(f.Path)
	return err == nil
}

// Folder returns the folder in which the file is written, wherever its links lead.
func (f File) Folder() string { return filepath.Dir(f.target) }

// Writable returns why the file may not be replaced. Root too respects a read-only mode.
func (f File) Writable() error {
	allowed := func(path string) bool { return unix.Access(path, unix.W_OK) == nil }
	switch {
	case !f.Exists || f.info.Mode()&0o200 != 0 && allowed(f.target) && allowed(filepath.Dir(f.target)):
		return nil
	case f.Linked():
		return fmt.Errorf("it is a link to %s, which is read-only", f.target)
	}
	return errors.New("it is read-only, or its folder is")
}

func backups() string { return filepath.Join(paths.State(), "backups") }

// Backup copies the file into the state folder, and returns the copy's path. The same text makes only one copy.
func (f File) Backup() (string, error) {
	sum := sha256.Sum256([]byte(f.Path + "\x00" + f.Text))
	path := filepath.Join(backups(), fmt.Sprintf("%.4x-%s", sum, filepath.Base(f.Path)))
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = Write(path, []byte(f.Text), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("no backup can be made in %s: %w", filepath.Dir(path), cause(err))
	}
	return path, nil
}

// Replace gives the file a new text, and keeps its links, mode and owner. A new file gets the mode that is given.
func (f File) Replace(text string, mode fs.FileMode) error {
	if !f.Exists {
		return write(f.target, []byte(text), mode, func(string) error { return f.unchanged() })
	}
	stat := f.info.Sys().(*syscall.Stat_t)
	if stat.Nlink > 1 { // a rename would part it from its other names
		if err := f.unchanged(); err != nil {
			return err
		}
		return f.overwrite(text)
	}
	return write(f.target, []byte(text), f.info.Mode().Perm(), func(temp string) error {
		_ = os.Chown(temp, int(stat.Uid), int(stat.Gid)) // only root may give a file away
		return f.unchanged()
	})
}

// overwrite writes in place, and puts the old text back if that fails.
func (f File) overwrite(text string) error {
	defer holdSignals()()
	file, err := os.OpenFile(f.target, os.O_WRONLY, 0)
	if err != nil {
		return cause(err)
	}
	defer file.Close()
	put := func(text string, from int) error {
		if _, err := file.WriteAt([]byte(text[from:]), int64(from)); err != nil {
			return err
		}
		return errors.Join(file.Truncate(int64(len(text))), file.Sync())
	}
	// The file grows first, so that a full disk shows before any old byte is touched.
	if len(text) > len(f.Text) {
		if err := put(text, len(f.Text)); err != nil {
			_ = file.Truncate(int64(len(f.Text)))
			return cause(err)
		}
	}
	if err = put(text, 0); err != nil && put(f.Text, 0) != nil && f.unchanged() != nil {
		return fmt.Errorf("%w, and it is now damaged; look for its backup in %s", cause(err), backups())
	}
	return cause(err)
}

// Remove removes the file. Of a link it removes only the link.
func (f File) Remove() error {
	if err := f.unchanged(); err != nil {
		return err
	}
	return cause(os.Remove(f.Path))
}

func (f File) unchanged() error {
	now, err := Read(f.Path)
	if err == nil && (now.Exists != f.Exists || now.Text != f.Text) {
		return ErrChanged
	}
	return err
}

// Write writes a file of our own in one step: whoever reads or runs the old one keeps it.
func Write(path string, data []byte, mode fs.FileMode) error {
	return write(path, data, mode, func(string) error { return nil })
}

func write(path string, data []byte, mode fs.FileMode, beforeRename func(temp string) error) error {
	defer holdSignals()()
	temp, err := os.CreateTemp(filepath.Dir(path), tempPrefix)
	if err != nil {
		return cause(err)
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return cause(err)
	}
	if err := beforeRename(temp.Name()); err != nil {
		return err
	}
	return cause(os.Rename(temp.Name(), path))
}

// cause drops the path from an error, which may be that of a temporary file.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
