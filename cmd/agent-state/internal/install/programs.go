package install

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	agentstate "tmux-agent-state"
	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/paths"
)

// commands are the programs that people and their scripts run.
var commands = []string{"agent-state", "agent-report"}

const genericHook = "agent-hook-generic"

// Programs returns the names of all our programs.
func Programs() []string {
	return slices.Concat(commands, []string{
		"agent-heartbeat", "agent-alert", genericHook, "agent-hook-claude", "agent-hook-codex", "agent-hook-gemini", "agent-hook-opencode", "agent-hook-pi",
	})
}

// Linked reports whether an agent's hook is a link to the generic one, which knows the agent by the link's name.
func Linked(agent core.Agent) bool { return !slices.Contains(Programs(), hookProgram(agent)) }

func isHookLink(path string) bool {
	target, _ := os.Readlink(path)
	return target == genericHook
}

func (j *job) linkHook(agent core.Agent) error {
	link := Program(hookProgram(agent))
	if !Linked(agent) || isHookLink(link) {
		return nil
	}
	if !j.DryRun {
		if err := os.Symlink(genericHook, link); err != nil {
			return err
		}
	}
	j.did("link", "linked", link)
	return nil
}

// Program returns where a program is installed.
func Program(name string) string { return filepath.Join(paths.Data(), "bin", name) }

// ConfPath returns where agents.conf is installed.
func ConfPath() string { return filepath.Join(paths.Data(), "agents.conf") }

func linkPath(command string) string {
	return filepath.Join(os.Getenv("HOME"), ".local", "bin", command)
}

// ownFile is a file of the installed folder: a link if it has a target.
type ownFile struct {
	path, target string
	data         []byte
	mode         os.FileMode
}

func (f ownFile) inPlace() bool {
	target, _ := os.Readlink(f.path)
	if target != "" || f.target != "" {
		return target == f.target
	}
	data, _ := os.ReadFile(f.path)
	info, err := os.Stat(f.path)
	return err == nil && info.Mode()&0o100 == f.mode&0o100 && bytes.Equal(data, f.data)
}

// place replaces what is there in one step, and never writes through a link.
func (f ownFile) place() error {
	if f.target != "" {
		return renameio.Symlink(f.target, f.path)
	}
	return dotfile.Write(f.path, f.data, f.mode)
}

// ownFiles returns agents.conf and the programs that lie beside this one: links to a package's, and otherwise copies.
func (j *job) ownFiles() ([]ownFile, error) {
	if folder, packaged := paths.Package(); packaged {
		return j.packageFiles(folder)
	}
	var files []ownFile
	for _, name := range Programs() {
		data, err := os.ReadFile(paths.Program(name))
		if err != nil {
			return nil, fmt.Errorf("%w; the programs are installed together, so run ./install.sh in the source or in a release archive", err)
		}
		files = append(files, ownFile{path: Program(name), data: data, mode: 0o755})
	}
	return append(files, ownFile{path: ConfPath(), data: agentstate.Conf, mode: 0o644}), nil
}

// placePrograms installs ownFiles. It reports whether anything differed.
func (j *job) placePrograms() (changed bool, err error) {
	files, err := j.ownFiles()
	if err != nil {
		return false, err
	}
	files = slices.DeleteFunc(files, ownFile.inPlace)
	replaced, _ := os.ReadFile(ConfPath())
	j.replacedConf = string(replaced)
	_, packaged := paths.Package()
	if slices.ContainsFunc(files, func(f ownFile) bool { return f.path == ConfPath() }) && !ourConf(paths.Data()) {
		return false, fmt.Errorf("%s is not an installed copy, and would be overwritten; move it or its folder, or set XDG_DATA_HOME, and install again", ConfPath())
	}
	if len(files) == 0 && runningInstalled() && !packaged {
		j.unchanged(paths.Data() + " (this agent-state is the installed one; to upgrade, run the new one by its path)")
		return false, nil
	}
	if !j.DryRun {
		if err := j.makeFolder(Program("")); err != nil {
			return false, err
		}
		for _, f := range files {
			if err := f.place(); err != nil {
				return false, fmt.Errorf("write %s: %w", f.path, err)
			}
		}
		_ = os.Chtimes(Program(""), time.Time{}, time.Now()) // agent-state.tmux builds only if its source is newer
	}
	switch {
	case len(files) == 0:
		j.unchanged(paths.Data())
	case packaged:
		j.did("link", "linked", paths.Data()+" to the package")
	default:
		j.did("install", "installed", paths.Data())
	}
	return len(files) > 0, nil
}

// ourConf reports whether a folder's agents.conf, if it has one, is an installed copy. People clone the source there too.
func ourConf(folder string) bool {
	conf, err := dotfile.Read(filepath.Join(folder, "agents.conf"))
	source, _ := dotfile.Read(filepath.Join(folder, "go.mod"))
	return err == nil && (conf.Text == "" || !source.Exists && strings.Contains(conf.Text, "@agent_home"))
}

// runningInstalled reports whether this program is the installed one.
func runningInstalled() bool {
	installed, _ := filepath.EvalSymlinks(Program("agent-state"))
	self, _ := filepath.EvalSymlinks(paths.Program("agent-state"))
	return installed != "" && installed == self
}

func (j *job) makeFolder(path string) error {
	if err := j.receipt.makeFolder(path, 0o755); err != nil {
		return err
	}
	return j.receipt.save()
}

// linkCommands puts the commands on the PATH, unless a package has. Links from before then lead to the package.
func (j *job) linkCommands() {
	if _, packaged := paths.Package(); packaged {
		return
	}
	for _, command := range commands {
		link := linkPath(command)
		target, _ := os.Readlink(link)
		if _, err := os.Lstat(link); err == nil && !j.ourLink(command) {
			j.note("%s was there already and is left as it is. Ours is %s.", link, Program(command))
		} else if target != Program(command) {
			if err := j.link(command); err != nil {
				j.note("%s could not be linked (%v). Put %s on your PATH.", link, err, Program(""))
			}
		}
	}
	if !linksOnPath() {
		j.note(`To type agent-state, add this to your shell's profile (the dots do not need it): export PATH="$HOME/.local/bin:$PATH"`)
	}
}

func linksOnPath() bool {
	dir := filepath.Dir(linkPath(commands[0]))
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(entry string) bool { return filepath.Clean(entry) == dir })
}

func (j *job) link(command string) error {
	if !j.DryRun {
		if err := j.makeFolder(filepath.Dir(linkPath(command))); err != nil {
			return err
		}
		_ = os.Remove(linkPath(command)) // ours, from another XDG_DATA_HOME
		if err := os.Symlink(Program(command), linkPath(command)); err != nil {
			return err
		}
	}
	j.did("link", "linked", linkPath(command))
	return nil
}

// dataFolders returns the folders that installs have put programs in: XDG_DATA_HOME may have been another.
func (j *job) dataFolders() []string {
	folders := []string{paths.Data()}
	for _, made := range j.receipt.Folders {
		if strings.HasSuffix(made, "/agent-state/bin") && made != Program("") {
			folders = append(folders, filepath.Dir(made))
		}
	}
	return folders
}

func (j *job) ourLink(command string) bool {
	target, _ := os.Readlink(linkPath(command))
	return slices.ContainsFunc(j.dataFolders(), func(folder string) bool { return target == filepath.Join(folder, "bin", command) })
}

// removePrograms removes only what an install puts there.
func (j *job) removePrograms() {
	for _, command := range commands {
		if j.ourLink(command) {
			j.delete(linkPath(command), os.Remove)
		}
	}
	for _, folder := range j.dataFolders() {
		j.removeInstalled(folder)
	}
}

func (j *job) removeInstalled(folder string) {
	j.delete(filepath.Join(folder, "bin"), func(bin string) error {
		entries, _ := os.ReadDir(bin)
		for _, entry := range entries {
			path := filepath.Join(bin, entry.Name())
			if !slices.Contains(Programs(), entry.Name()) && !isHookLink(path) {
				continue
			}
			if err := os.Remove(path); err != nil {
				return err
			}
		}
		_ = syscall.Rmdir(bin)
		return nil
	})
	if ourConf(folder) {
		j.delete(filepath.Join(folder, "agents.conf"), os.Remove)
	}
	if !j.DryRun {
		_ = syscall.Rmdir(folder)
	}
}
