package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"
)

const (
	firstID  = "11111111-aaaa-4aaa-8aaa-111111111111"
	thirdID  = "33333333-cccc-4ccc-8ccc-333333333333"
	secondID = "22222222-bbbb-4bbb-8bbb-222222222222"
)

// keptRig has a claude on its PATH that notes how it was started, reports, and then stays.
func keptRig(t *testing.T) *rig {
	r := newRig(t)
	r.script("claude", `printf '%s\n' "$PWD|$CLAUDE_CONFIG_DIR|$*" >>`+r.root+`/starts
for id; do :; done
echo '{"hook_event_name":"SessionStart","session_id":"'"$id"'"}' | CLAUDE_PID=$$ agent-hook-claude; read -r _`)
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
	return r.talkIn(r.window(), "cd "+quote(r.path(dir))+" && TOKEN=secret CLAUDE_CONFIG_DIR=/conf", id, args...)
}

// talkIn is talk for a pane, with shell code before the command.
func (r *rig) talkIn(pane, before, id string, args ...string) *standIn {
	r.t.Helper()
	claude := r.newStandIn("claude")
	claude.startIn(pane, before+" "+claude.commandLine(args...))
	claude.hook("UserPromptSubmit", fields{"session_id": id, "prompt": "Mend the parser"})
	wantText(r.t, "the files", id, r.kept)
	return claude
}

// endedAgents returns the name and the reason of each agent that has ended.
func (r *rig) endedAgents() string {
	var all []string
	for _, agent := range gjson.Get(r.ok("agent-state", "list", "--all", "--format", "json"), "ended").Array() {
		all = append(all, agent.Get("name").Str+" "+agent.Get("reason").Str)
	}
	return strings.Join(all, ", ")
}

// editKept rewrites every file.
func (r *rig) editKept(pattern, replacement string) {
	files, _ := filepath.Glob(r.path(".local/state/agent-state/restore/*.json"))
	for _, file := range files {
		r.write(file, regexp.MustCompile(pattern).ReplaceAllString(r.read(file), replacement))
	}
}

// restoreFails runs restore, which must start nothing and say these things.
func (r *rig) restoreFails(words ...string) string {
	r.t.Helper()
	got := r.run("agent-state", "restore")
	if got.code != 1 || r.starts() != "" {
		r.t.Fatalf("restore: %+v; started: %q", got, r.starts())
	}
	mentions(r.t, got.stdout, words...)
	omits(r.t, got.stdout, "Reopened")
	return got.stdout
}

func (r *rig) panes() string {
	return r.tmux("list-panes", "-a", "-F", "#{session_name}:#{window_index}.#{pane_index}")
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
			r.write(".local/share/fish/generated_completions/none", "") // or fish reads every manual page
			first := r.talk(dir, firstID, "--effort", "high", "secret-prompt")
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

func TestAnAgentKilledWhileIdleIsKeptAndACrashIsResumedFromTheBoard(t *testing.T) {
	r := keptRig(t)
	r.configure("history = false\n")
	clean, crashed := r.talk("a", firstID), r.talk("b", secondID)
	clean.hook("Stop", fields{"session_id": firstID})
	r.wantState(clean.pane, "idle")
	clean.signal(syscall.SIGKILL)
	crashed.signal(syscall.SIGKILL)
	eventually(t, "the ended agents", "b crashed, a closed", r.endedAgents)
	if strings.Contains(r.kept(), "parser") {
		t.Fatal("a task is stored:", r.kept())
	}
	v := r.view("main")
	v.keys("C-b", "A")
	v.wantScreen(`(?s)2 ended.*crashed +\d+s +claude +b `)
	v.keys("R", "Enter")
	v.wantScreen(`Reopened b in`)
	mentions(t, r.starts(), "--resume "+secondID)
	mentions(t, r.ok("agent-state", "restore"), "no agent to restore")
	mentions(t, r.run("agent-state", "restore", "c").stderr, "list --all")
	mentions(t, r.ok("agent-state", "restore", "a"), "Reopened a (claude)")
	mentions(t, r.starts(), "--resume "+firstID)
}

func TestRestoreNamesWhatCannotComeBack(t *testing.T) {
	r := keptRig(t)
	r.talk("gone", firstID)
	r.claude()
	wantText(t, "the files", `"prompted":false`, r.kept)
	newer := r.write(".local/state/agent-state/restore/0123456789abcdef.json", strings.ReplaceAll(r.kept(), `"version":2`, `"version":3`))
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

func TestAgentsThatEndJustBeforeTheServerAreLostUnlessTheyWereQuit(t *testing.T) {
	r := keptRig(t)
	early, late, quit := r.talk("early", firstID), r.talk("late", secondID), r.talk("quit", thirdID)
	for claude, id := range map[*standIn]string{early: firstID, late: secondID, quit: thirdID} {
		claude.hook("Stop", fields{"session_id": id})
		r.wantState(claude.pane, "idle")
	}
	r.tmux("kill-pane", "-t", early.pane)
	wantText(t, "the files", `"ended":`, r.kept)
	eventually(t, "the ended agents", "early closed", r.endedAgents)
	quit.hook("SessionEnd", fields{"session_id": thirdID, "reason": "prompt_input_exit"})
	quit.begin("exit")
	late.signal(syscall.SIGTERM)
	eventually(t, "ends on the disk", 3, func() int { return strings.Count(r.kept(), `"ended":`) })
	eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
	r.stop()
	eventually(t, "the ended agents", "early lost, late lost, quit closed", r.endedAgents)
}

func TestAnAgentThatEndedLongBeforeTheServerIsClosedAndExpires(t *testing.T) {
	r := keptRig(t)
	claude := r.talk("a", firstID)
	r.tmux("kill-pane", "-t", claude.pane)
	wantText(t, "the files", `"ended":`, r.kept)
	eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
	endedAgo := func(age time.Duration) {
		r.editKept(`"ended":\d+`, fmt.Sprint(`"ended":`, time.Now().Add(-age).UnixMicro()))
	}
	endedAgo(6 * 24 * time.Hour)
	r.ok("agent-heartbeat") // as the server does half a minute after an end
	wantText(t, "the files", `"reason":"closed"`, r.kept)
	r.restart()
	wantText(t, "the list", "closed  6d", func() string { return r.ok("agent-state", "list", "--all") })
	endedAgo(8 * 24 * time.Hour)
	eventually(t, "the ended agents", "", r.endedAgents)
	eventually(t, "the files", "", r.kept)
}

func TestAgentsAreLostWithAServerThatLingers(t *testing.T) {
	r := keptRig(t)
	r.talk("a", firstID)
	r.attach("main")
	client, err := strconv.Atoi(r.tmux("list-clients", "-F", "#{client_pid}"))
	must(t, err)
	must(t, syscall.Kill(client, syscall.SIGSTOP))
	old := r.serverPID
	t.Cleanup(func() { _, _ = syscall.Kill(client, syscall.SIGKILL), syscall.Kill(old, syscall.SIGKILL) })
	r.tmux("kill-server")
	must(t, os.Remove(r.socket))
	r.start(sourceLine())
	eventually(t, "the ended agents", "a lost", r.endedAgents)
	mentions(t, r.ok("agent-state", "restore"), "Reopened a")
}

func TestRestoreStartsAServerAndKeepsOddNamesAndSharedWindows(t *testing.T) {
	r := keptRig(t)
	r.write(".tmux.conf", "set -g default-command /bin/sh\n"+sourceLine()+"\n")
	latin := r.path("caf\xe9")
	if os.Mkdir(latin, 0o755) != nil { // macOS takes only UTF-8
		latin = r.home
	}
	for i, name := range []string{"$work", `a\b`, "x#[y"} {
		first := r.tmux("new-session", "-d", "-s", name, "-n", name, "-c", latin, "-P", "-F", "#{pane_id}")
		for j, pane := range []string{first, r.split(first), r.window("-t", r.format(first, "#{session_id}:"))} {
			r.talkIn(pane, "", fmt.Sprint(firstID, i, j))
		}
	}
	r.tmux("kill-session", "-t", "main")
	places := func() string { return r.ok("tmux", "-u", "list-panes", "-a", "-F", "#S:#I.#P") }
	before := places()
	r.stop()
	said := r.ok("agent-state", "restore")
	r.serverPID, _ = strconv.Atoi(r.tmux("display-message", "-p", "#{pid}"))
	if strings.Count(said, "Reopened") != 9 || places() != before {
		t.Errorf("restore said\n%s\nThe panes are\n%s\nand were\n%s", said, places(), before)
	}
	mentions(t, said, "tmux attach")
	mentions(t, r.starts(), latin+"||--resume "+firstID)
}

func TestANameGivenJustBeforeTheServerEndsIsKept(t *testing.T) {
	r := keptRig(t)
	claude := r.talk("a", firstID)
	r.ok("sh", "-c", `agent-state name "$0" parser && tmux kill-server`, claude.pane)
	r.stop()
	eventually(t, "the ended agents", "parser lost", r.endedAgents)
}

func TestAFailedSaveIsTriedAgain(t *testing.T) {
	r := keptRig(t)
	inTheWay := r.write(".local/state/agent-state/restore", "")
	r.claude()
	r.wantLog("keep an agent for restore")
	must(t, os.Remove(inTheWay))
	wantText(t, "the files", `"agent":"claude"`, r.kept)
}

func TestARestoreThatCannotWriteLeavesNoWindow(t *testing.T) {
	r := keptRig(t)
	r.talk("a", firstID)
	r.restart()
	got := r.run("sh", "-c", "trap '' XFSZ; ulimit -f 0; agent-state restore")
	if got.code != 1 || r.panes() != "main:0.0" {
		t.Errorf("restore: %+v; the panes are %q", got, r.panes())
	}
	mentions(t, got.stdout, "cannot be written")
	eventually(t, "the ended agents", "a lost", r.endedAgents)
}

func TestRestoreSaysReopenedOnlyOfAnAgentThatStarted(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		breakIt func(*rig)
		said    string
	}{
		"the program has gone":   {func(r *rig) { must(r.t, os.Remove(r.root+"/bin/claude")) }, "its program is gone"},
		"it refuses the session": {func(r *rig) { r.script("claude", "echo No such session; exit 1") }, "ended at once"},
		"the shell asks": {func(r *rig) {
			r.tmux("set", "-g", "default-command", `printf 'Update? [Y/n] '; read -r answer; echo "$answer" >~/answer; exec sh`)
		}, `asks "Update? [Y/n]"`},
	} {
		t.Run(name, func(t *testing.T) {
			r := keptRig(t)
			r.talk("a", firstID)
			r.restart()
			c.breakIt(r)
			r.restoreFails(c.said)
			r.wantFile("answer", "")
			eventually(t, "the ended agents", "a lost", r.endedAgents)
		})
	}
}

func TestAConversationThatIsOpenOutsideTmuxIsNotOpenedAgain(t *testing.T) {
	r := keptRig(t)
	const id = "44444444-dddd-4ddd-8ddd-444444444444"
	r.talkIn(r.window(), "", id)
	r.restart()
	outside := r.command(t.Context(), "env", "-u", "TMUX", "/bin/sh", r.write("other/claude", "echo ready; read -r _\n"), "--resume", id)
	terminal, err := pty.Start(outside)
	must(t, err)
	t.Cleanup(func() { _, _ = terminal.Close(), outside.Wait() })
	_, err = terminal.Read(make([]byte, 1))
	must(t, err)
	r.restoreFails(fmt.Sprint("open in process ", outside.Process.Pid))
}

func TestASavedAgentOfFormat1OpensWholeAndIsHeldBack(t *testing.T) {
	r := keptRig(t)
	r.write(".local/state/agent-state/restore/0123456789abcdef.json", fmt.Sprintf(`{"version":1,"agent":"claude","session_id":%q,
		"prompted":true,"task":"Mend the parser","directory":%q,"program":"","flags":["--dangerously-skip-permissions","--effort","high"],
		"variables":["CLAUDE_CONFIG_DIR=/conf"],"session":"work","window":"w","window_index":3,"pane_index":1,"name":"parser","muted":true,
		"auto":true,"server":{"socket":%q,"boot":"old","process":{"PID":9,"Start":9}},"pane":"%%4","process":{"PID":8,"Start":9},"crashed":true}`,
		firstID, r.home, r.socket))
	eventually(t, "the ended agents", "parser crashed", r.endedAgents)
	mentions(t, r.kept(), `"version":2`, `"task":"Mend the parser"`, `"session":"work","window":"w","window_index":3,"pane_index":1,"name":"parser","muted":true,"auto":true`)
	r.restoreFails("an earlier version", "CLAUDE_CONFIG_DIR=/conf claude --permission-mode default --effort high --resume "+firstID)
}
