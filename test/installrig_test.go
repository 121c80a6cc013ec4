package test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	claudeSettings = ".claude/settings.json"
	codexHooks     = ".codex/hooks.json"
	installedBin   = ".local/share/agent-state/bin"
)

// install runs the installer from among the launchers, so that it has little to copy.
func (r *rig) install(flags ...string) string {
	r.t.Helper()
	return r.ok(launchers()+"/agent-state", append([]string{"install"}, flags...)...)
}

// installWhole is install for a test of what becomes of the programs themselves.
func (r *rig) installWhole(flags ...string) string {
	r.t.Helper()
	return r.ok("agent-state", append([]string{"install"}, flags...)...)
}

func (r *rig) uninstall(flags ...string) string {
	r.t.Helper()
	return r.ok("agent-state", append([]string{"uninstall"}, flags...)...)
}

// refused runs agent-state, which must fail, and returns all that it printed.
func (r *rig) refused(args ...string) string {
	r.t.Helper()
	return r.fails("agent-state", args...)
}

// refusedInstall is refused for an install from among the launchers.
func (r *rig) refusedInstall(flags ...string) string {
	r.t.Helper()
	return r.fails(launchers()+"/agent-state", append([]string{"install"}, flags...)...)
}

func (r *rig) fails(name string, args ...string) string {
	r.t.Helper()
	got := r.run(name, args...)
	if got.code != 1 {
		r.t.Fatalf("%s %q: exit %d, want 1\n%s%s", name, args, got.code, got.stdout, got.stderr)
	}
	return got.stdout + got.stderr
}

// startFromHome starts a server that reads the config in HOME. Its new panes are no login shells, which would lose the rig's PATH.
func (r *rig) startFromHome() {
	r.t.Helper()
	r.start()
	r.tmux("set", "-g", "default-command", "/bin/sh")
}

// moveHome gives the rig an empty HOME with another name.
func (r *rig) moveHome(name string) {
	r.home = filepath.Join(r.root, name)
	must(r.t, os.MkdirAll(r.home, 0o755))
	r.setenv("HOME=" + r.home)
}

// homeFiles returns everything below HOME: each file's mode and text, and for a program its time.
func (r *rig) homeFiles() map[string]string {
	files := map[string]string{}
	must(r.t, filepath.WalkDir(r.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		files[path] = info.Mode().String()
		if info.Size() > 1<<20 {
			files[path] += info.ModTime().String()
		} else if info.Mode().IsRegular() {
			files[path] += r.read(path)
		}
		return nil
	}))
	return files
}

func (r *rig) wantHomeFiles(want map[string]string) {
	r.t.Helper()
	got := r.homeFiles()
	for _, path := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(want))))) {
		if got[path] != want[path] {
			r.t.Errorf("%s: got %.300q, want %.300q", path, got[path], want[path])
		}
	}
}

func (r *rig) wantFile(path, text string) {
	r.t.Helper()
	if got := r.read(path); got != text {
		r.t.Errorf("%s: got %.2000q, want %.2000q", path, got, text)
	}
}

// hookCommands returns each event's commands in an agent's JSON file.
func (r *rig) hookCommands(path string) map[string][]string {
	r.t.Helper()
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	must(r.t, json.Unmarshal([]byte(strings.TrimPrefix(r.read(path), "\xef\xbb\xbf")), &settings))
	commands := map[string][]string{}
	for event, groups := range settings.Hooks {
		for _, group := range groups {
			for _, hook := range group.Hooks {
				commands[event] = append(commands[event], hook.Command)
			}
		}
	}
	return commands
}

// promptClaude plays a prompt to a stand-in through the command in the settings, and returns its pane.
func (r *rig) promptClaude(settings string) string {
	r.t.Helper()
	claude := r.standIn("claude")
	command := r.hookCommands(settings)["UserPromptSubmit"][0]
	claude.do(strings.Replace(claude.hookCall("UserPromptSubmit", nil), "agent-hook-claude", quote(command), 1))
	return claude.pane
}

// wantMarkedTab checks that a client sees a dot on the tab bar.
func (r *rig) wantMarkedTab() {
	r.t.Helper()
	viewer := r.view("main")
	eventually(r.t, "dots on the tab bar", 1, func() int { return strings.Count(viewer.bar(), "●") })
}

func mentions(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.4000s", part, text)
		}
	}
}

func omits(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q must not be in:\n%.4000s", part, text)
		}
	}
}
