package test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// binding returns the line of list-keys for a key after the prefix. tmux 3.7 would not print it alone.
func (r *rig) binding(key string) string {
	return regexp.MustCompile(`(?m)-T prefix +` + key + ` .*$`).FindString(r.tmux("list-keys"))
}

func TestATakenKeyStaysAndIsNamed(t *testing.T) {
	r := bareRig(t)
	// Like tmux 3.7, this one prints nothing for list-keys with one key.
	must(t, os.Remove(r.root+"/bin/tmux"))
	r.script("tmux", `case "$*" in *"source-file -") case "$*" in *list-clients*) ;; *)
sed '/^"list-keys" .*"--"/d' | `+tmuxPath+` "$@"; exit ;; esac ;; esac
exec `+r.renamedTmux()+` "$@"`)
	r.start("bind a send-prefix")
	c := r.attach("main")
	mentions(t, r.install(), "prefix a is in use", "set -g @agent_key_next")
	r.wantKeys("A=board")
	doctor := r.run("agent-state", "doctor").stdout
	mentions(t, doctor, "prefix a is in use", "set -g @agent_key_next")
	omits(t, doctor, "@agent_key_board")
	mentions(t, r.binding("a"), "send-prefix")

	for _, key := range []string{"N", "off"} {
		r.tmux("set", "-g", "@agent_key_next", key)
		omits(t, r.install()+r.run("agent-state", "doctor").stdout, "is in use")
	}
	r.uninstall()
	r.wantKeys("")
	mentions(t, r.binding("a"), "send-prefix")
	omits(t, c.received(), "bind-key")
}

func TestTheUsersOptionsHooksAndKeysOutliveAnInstall(t *testing.T) {
	r := bareRig(t)
	r.start("set -g @agent_my_badge X", "set -g @agent_name mine", "set -g @agent_summary_style bold",
		`bind Q run '#{@agent_home}/bin/agent-state mute'`,
		`set-hook -g 'window-linked[77]' 'set -gF @seen "#{@agent_state}"'`)
	pane := r.window()
	r.tmux("set", "-p", "-t", pane, "@agent_note", "mine")
	r.tmux("set", "-w", "-t", pane, "@agent_color_blocked", "blue")
	before := r.serverState()
	r.install()
	mentions(t, r.tmux("show-hooks", "-g", "window-linked"), "@seen")
	r.wantFailures("window-linked[77]", "another index")
	r.uninstall()
	eventually(t, "the server", before, r.serverState)
}

func TestAnInstallReplacesOurOlderHooks(t *testing.T) {
	r := bareRig(t)
	r.start(`set-hook -g 'window-linked[77]' "run -b ': older #{E:@agent_wake}'"`)
	r.install()
	omits(t, r.tmux("show-hooks", "-g"), "older")
	r.wantFailures()
}

func TestUninstallKnowsEveryOptionThatTheCodeNames(t *testing.T) {
	var names []string
	must(t, filepath.WalkDir(checkout, func(path string, _ fs.DirEntry, err error) error {
		if regexp.MustCompile(`\.(go|conf|tmux)$`).MatchString(path) && !strings.HasSuffix(path, "_test.go") && !strings.Contains(path, "/testdata/") {
			text, _ := os.ReadFile(path)
			names = append(names, regexp.MustCompile(`@(win_)?agent_\w*[a-z]\b`).FindAllString(string(text), -1)...)
		}
		return err
	}))
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	r := newRig(t)
	var set strings.Builder
	for _, name := range names {
		for _, scope := range []string{"-g", "-w -t %0", "-p -t %0"} {
			set.WriteString("set -oq " + scope + " " + name + " ''\n")
		}
	}
	r.tmux("source-file", r.write(r.root+"/set.conf", set.String()))
	onServer := r.tmux("show", "-s") // none of these may be left there
	r.uninstall()
	left := r.tmux("show", "-g", ";", "show", "-w", "-t", "%0", ";", "show", "-p", "-t", "%0")
	omits(t, r.tmux("show", "-s", ";", "showenv", "-gh"), "@agent_", "AGENT_STATE_")
	for _, name := range names {
		if strings.Count(left, name+" ") == 3 && !strings.Contains(onServer, name+" ") {
			t.Errorf("uninstall unsets %s nowhere: add it to core/act/display/unload.go", name)
		}
	}
}

func TestTheInstallerSaysWhenToAttachAgain(t *testing.T) {
	r := bareRig(t)
	r.start("set -s focus-events off")
	r.attach("main")
	mentions(t, r.install(), "attach again")
	omits(t, r.install(), "attach again")
}

func (r *rig) runFolder() string {
	return filepath.Dir(r.socket) + "/.agent-state-" + strconv.Itoa(os.Getuid())
}

// goneServer is above the highest pid of Linux and macOS.
const goneServer = "20240101"

func TestARunFolderThatIsNotOursAloneIsRefused(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(photos, folder string) error{
		"a link": os.Symlink,
		"writable by others": func(photos, folder string) error {
			_ = os.Chmod(photos, 0o777)
			return os.Rename(photos, folder)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := bareRig(t)
			r.write("photos/"+goneServer+".lock", "mine")
			must(t, prepare(r.path("photos"), r.runFolder()))
			r.start(sourceLine())
			r.wantLog(r.runFolder())
			r.uninstall()
			r.wantFile(r.runFolder()+"/"+goneServer+".lock", "mine")
			if entries, _ := os.ReadDir(r.runFolder()); len(entries) != 1 {
				t.Errorf("the folder holds %v", entries)
			}
		})
	}
}

func TestOnlyOurFilesLeaveTheRunFolder(t *testing.T) {
	r := bareRig(t)
	stale := r.write(r.runFolder()+"/"+goneServer+".lock", "stale")
	kept := []string{goneServer + ".jpg", goneServer + "/a.jpg", goneServer + ".fifo/a.jpg"}
	for _, name := range kept {
		r.write(r.runFolder()+"/"+name, "mine")
	}
	r.start(sourceLine())
	eventually(t, "a gone server's lock", "", func() string { return r.read(stale) })
	r.uninstall()
	for _, name := range kept {
		r.wantFile(r.runFolder()+"/"+name, "mine")
	}
}
