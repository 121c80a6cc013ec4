package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/core/plumbing/paths"
)

// stateLayout is all that any of our programs keeps in the state folder. What is not listed here survives a purge.
var stateLayout = []struct {
	folder string
	names  *regexp.Regexp
	// empty is for files whose names are not known, but which hold nothing.
	empty bool
}{
	{folder: "transcripts/????-??-??", names: regexp.MustCompile(`^[\w-]+-[\w-]+\.txt$`)},
	{folder: "transcripts", names: regexp.MustCompile(`^$`)},
	{folder: "restore", names: regexp.MustCompile(`^([0-9a-f]{16}\.json|\.[0-9a-f]{16}\.json\d+)$`)},
	{folder: "backups", names: regexp.MustCompile(`^[0-9a-f]{8}-`)},
	{folder: "offers", names: regexp.MustCompile(`^\.?([0-9a-f]{24}|\w+\.(lock|position|trouble))\d*$`)},
	{folder: "reported", names: regexp.MustCompile(``), empty: true},
	{folder: ".", names: regexp.MustCompile(`^((log|payloads|history\.jsonl)(\.1)?|installed\.json|last-config\.toml|\.last-config\.toml\d+|ntfy-quota\.json)$`)},
}

// StateFiles returns our files in the state folder, and the folders that may hold them, innermost first.
func StateFiles() (files, folders []string) {
	for _, kind := range stateLayout {
		found, _ := fs.Glob(os.DirFS(paths.State()), kind.folder)
		for _, name := range found {
			folder := filepath.Join(paths.State(), name)
			folders = append(folders, folder)
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				info, err := entry.Info()
				if err == nil && info.Mode().IsRegular() && kind.names.MatchString(entry.Name()) && (!kind.empty || info.Size() == 0) {
					files = append(files, filepath.Join(folder, entry.Name()))
				}
			}
		}
	}
	return files, folders
}

// purge removes the config and our state. The state folder may be the user's link, or hold files of theirs.
func (j *job) purge() {
	j.delete(paths.Config(), os.Remove)
	files, folders := StateFiles()
	for _, file := range files {
		j.delete(file, os.Remove)
	}
	if j.DryRun {
		return
	}
	for _, folder := range folders {
		_ = syscall.Rmdir(folder)
	}
	if _, err := os.Lstat(paths.State()); err == nil {
		j.note("%s is kept, because it is a link or is not empty. Remove it by hand if you do not need it.", paths.State())
	}
}

// mentionKept says how to remove what a purge would have, with no program of ours: they are gone by now.
func (j *job) mentionKept() {
	var folders []string
	for _, folder := range []string{filepath.Dir(paths.Config()), paths.State()} {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			folders = append(folders, shellPath(folder))
		} else if err == nil {
			j.note("%s is a link, and is kept with all that it leads to.", folder)
		}
	}
	switch {
	case len(folders) == 0:
	case j.DryRun:
		j.note("Your config, history and backups would be kept. Add --purge to remove them too.")
	default:
		j.note("Your config, history and backups are kept. To delete them, and all else in their folders, run:\n  rm -r %s", strings.Join(folders, " "))
	}
}

// removeLeftovers removes the temporary files of killed writes from our own folders, where the name is proof enough.
func (j *job) removeLeftovers() {
	_, folders := StateFiles()
	for _, data := range j.dataFolders() {
		folders = append(folders, data, filepath.Join(data, "bin"))
	}
	for _, folder := range slices.Concat(folders, []string{filepath.Dir(paths.Config())}) {
		for _, path := range dotfile.Temporaries(folder) {
			j.delete(path, os.Remove)
		}
	}
}
