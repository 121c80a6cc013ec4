package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

const (
	firstID  = "11111111-aaaa-4aaa-8aaa-111111111111"
	secondID = "22222222-bbbb-4bbb-8bbb-222222222222"
)

// keptRig has a claude on its PATH that notes how it was started, and then stays.
func keptRig(t *testing.T) *rig {
	r := newRig(t)
	r.script("claude", `printf '%s\n' "$PWD|$CLAUDE_CONFIG_DIR|$*" >>`+r.root+"/starts; read -r _")
	return r
}

func (r *rig) starts() string { return r.read(r.root + "/starts") }

// kept returns the text of all the files.
func (r *rig) kept() (text string) {
	files, _ := filepath.Glob(r.path(".local/state/agent-state/restore/*.json"))
	for _, file := range files {
		text += r.read(file)
	}
	return text
}

// talk starts a Claude Code in a folder, and gives it a prompt.
func (r *rig) talk(dir, id string, args ...string) *standIn {
	r.t.Helper()
	must(r.t, os.MkdirAll(r.path(dir), 0o755))
	claude := r.newStandIn("claude")
	pane := r.window()
	claude.startIn(pane, "cd "+quote(r.path(dir))+" && TOKEN=secret CLAUDE_CONFIG_DIR=/conf "+claude.commandLine(args...))
	claude.hook("UserPromptSubmit", fields{"session_id": id, "prompt": "Mend the parser"})
	wantText(r.t, "the files", id, r.kept)
	return claude
}

func (r *rig) restart(lines ...string) {
	r.stop()
	r.start(append(lines, sourceLine())...)
}

func TestRestoreReopensEachConversationOnce(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			path, err := exec.LookPath(shell)
			if err != nil {
				t.Skip(err)
			}
			r, dir := keptRig(t), `it's \\ #{x} $HOME; é`
			r.write(".zshrc", "")
			first := r.talk(dir, firstID, "--effort", "high", "--settings", "secret", "secret-prompt")
			r.talk(dir, secondID)
			r.ok("agent-state", "name", first.pane, "parser")
			r.ok("agent-state", "mute", first.pane)
			wantText(t, "the files", `"name":"parser","muted":true`, r.kept)
			if strings.Contains(r.kept(), "secret") {
				t.Fatal(r.kept())
			}

			r.restart("set -g default-command " + path)
			wantText(t, "the list", `"name":"parser","reason":"lost"`, func() string { return r.ok("agent-state", "list", "--all", "--format", "json") })
			wantText(t, "the plan", "Would reopen parser", func() string { return r.ok("agent-state", "restore", "--dry-run") })
			var both sync.WaitGroup
			for range 2 {
				both.Go(func() { r.run("agent-state", "restore") })
			}
			both.Wait()
			wantText(t, "the starts", r.path(dir)+"|/conf|--effort high --resume "+firstID+"\n", r.starts)
			wantText(t, "the starts", r.path(dir)+"|/conf|--resume "+secondID+"\n", r.starts)
			r.want("main:1", "#{@agent_label} #{@agent_muted}", "parser 1")
			wantText(t, "a third restore", "no agent", func() string { return r.ok("agent-state", "restore") })
			eventually(t, "panes", "0\n1\n2", func() string { return r.tmux("list-panes", "-a", "-F", "#{window_index}") })
		})
	}
}

func TestACleanExitIsForgottenAndACrashIsResumedFromTheBoard(t *testing.T) {
	r := keptRig(t)
	r.configure("history = false\n")
	clean, crashed := r.talk("a", firstID), r.talk("b", secondID)
	clean.hook("Stop", fields{"session_id": firstID})
	r.wantState(clean.pane, "idle")
	clean.begin("exit")
	crashed.signal(syscall.SIGKILL)
	eventually(t, "the clean one is kept", false, func() bool { return strings.Contains(r.kept(), firstID) })
	if strings.Contains(r.kept(), "parser") {
		t.Fatal("a task is stored:", r.kept())
	}
	v := r.view("main")
	v.keys("C-b", "A")
	v.wantScreen(`(?s)1 ended.*crashed +claude +b `)
	v.keys("R", "Enter")
	wantText(t, "the starts", "--resume "+secondID, r.starts)
}

func TestRestoreNamesWhatCannotComeBack(t *testing.T) {
	r := keptRig(t)
	r.talk("gone", firstID)
	r.claude()
	wantText(t, "the files", `"prompted":false`, r.kept)
	newer := r.write(".local/state/agent-state/restore/0123456789abcdef.json", strings.ReplaceAll(r.kept(), `"version":1`, `"version":2`))
	r.restart()
	must(t, os.Remove(r.path("gone")))
	wantText(t, "the terminal", "2 agents were lost", r.attach("main").received)
	if got := r.run("agent-state", "restore"); got.code != 1 || !strings.Contains(got.stdout, "Cannot reopen gone (claude): its folder ~/gone is gone") {
		t.Fatal(got)
	}
	eventually(t, "the plain start", r.home+"||\n", r.starts)
	wantText(t, "forgetting", "Forgot gone", func() string { return r.ok("agent-state", "restore", "--forget") })
	if r.read(newer) == "" {
		t.Fatal("the file of a newer version is gone")
	}
	r.stop()
	r.ok("agent-state", "uninstall", "--purge")
	eventually(t, "the files", "", r.kept)
}

func TestRestoreTypesOnlyIntoAPaneThatResurrectMade(t *testing.T) {
	r := keptRig(t)
	r.talk("a", firstID)
	r.talk("b", secondID)
	r.restart()
	own := r.window("-c", r.path("a"))
	r.tmux("send-keys", "-t", own, "echo re$((1+1))dy", "Enter")
	wantText(t, "the shell", "re2dy", func() string { return r.tmux("capture-pane", "-p", "-t", own) })
	r.ok("sh", r.write("tmux-resurrect/scripts/restore.sh", "tmux new-window -d -t main:2 -c ~/b; agent-state restore; true\n"))
	wantText(t, "the starts", firstID, r.starts)
	wantText(t, "resurrect's pane", secondID, func() string { return r.tmux("capture-pane", "-pJ", "-t", "main:2") })
	if screen := r.tmux("capture-pane", "-p", "-t", own); strings.Contains(screen, "claude") {
		t.Fatal(screen)
	}
}
