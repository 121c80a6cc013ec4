package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

const lastRelease = "725d3ec"

var releaseBuild sync.Mutex

// builtRelease returns a folder that holds the last release and its programs. The first test to ask builds them.
func builtRelease(t *testing.T) string {
	if os.Getenv("UPGRADE") == "" {
		t.Skip("this builds the last release, so it runs only with UPGRADE=1")
	}
	releaseBuild.Lock()
	defer releaseBuild.Unlock()
	folder := built + "/release"
	if _, err := os.Stat(folder + "/bin"); err == nil {
		return folder
	}
	must(t, os.MkdirAll(folder, 0o755))
	if err := export(lastRelease, folder); err != nil {
		t.Fatal("the last release is not in this clone; run git fetch --unshallow: ", err)
	}
	must(t, build(folder, folder))
	return folder
}

func TestAnUpgradeFromTheLastReleaseKeepsEverything(t *testing.T) {
	r := bareRig(t)
	release := builtRelease(t)
	installed := func(program string, args ...string) { r.ok(r.path(installedBin+"/"+program), args...) }

	dotfiles := map[string]string{
		".tmux.conf":            "set -g status-left ''\nset -g status-right ''\nset -g automatic-rename off\nset -g @agent_glyph_blocked B\n",
		claudeSettings:          "{\n\t\"model\": \"opus\"\n}\n",
		codexHooks:              `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"mine"}]}]}}`,
		".gemini/settings.json": "{ \"theme\": \"dark\" }",
	}
	for path, text := range dotfiles {
		r.write(path, text)
	}
	const settings = "# mine\n[sound]\nvolume = 0.5\n"
	r.configure(settings)
	r.startFromHome()
	r.tmux("rename-window", "-t", "%0", "a")
	blocked, unseen, held := r.window("-n", "blocked"), r.window("-n", "unseen"), r.window("-n", "held")
	view, server := r.view("main"), r.serverState()

	r.ok(release+"/bin/agent-state", "install", "--all")
	working := r.promptClaude(claudeSettings)
	r.tmux("rename-window", "-t", working, "working")
	installed("agent-report", blocked, "blocked", "Run it?")
	r.awaitSounds(1)
	installed("agent-report", unseen, "working")
	installed("agent-report", unseen, "idle")
	r.awaitSounds(2)
	installed("agent-state", "quiet", "on")
	installed("agent-report", held, "blocked", "Go on?")
	r.wantAlertNote(held, "uiet")
	const bar = "0:a* B 1:blocked ✓ 2:unseen B 3:held ● 4:working"
	view.wantBar(bar)
	records := func() string {
		return r.tmux("list-panes", "-a", "-F", "#{@agent_name} #{@agent_state} #{@agent_since} #{@agent_msg} #{@agent_quiet}")
	}
	oldRecords, oldPrograms := records(), r.ours("agent-heartbeat")
	oldConf, oldCodex, oldHistory := r.read(".tmux.conf"), r.read(codexHooks), r.read(historyFile)
	mentions(t, oldHistory, "blocked")

	r.installWhole("--all")
	for _, old := range oldPrograms {
		eventually(t, "the old heartbeat runs", false, func() bool { _, alive := proc.Read(old.PID); return alive })
	}
	view.wantBar(bar)
	steadily(t, "the records", oldRecords, records)
	r.wantFile(".tmux.conf", oldConf)
	r.wantFile(codexHooks, oldCodex) // Codex would ask again whether to trust a hook that has changed
	for _, path := range []string{claudeSettings, ".gemini/settings.json"} {
		for event, commands := range r.hookCommands(path) {
			if len(commands) != 1 {
				t.Errorf("%s has %q for %s, want one command", path, commands, event)
			}
		}
	}
	r.wantFile(".config/agent-state/config.toml", settings)
	r.wantFile(historyFile, oldHistory)
	r.wantFailures() // doctor knows of a hook that is missing or out of date
	r.wantLastSounds(2)

	installed("agent-state", "quiet", "off")
	r.wantState(held, "blocked") // the held alert ended with the old record, and the pane's next one is sent
	installed("agent-report", held, "working")
	installed("agent-report", held, "blocked", "Again?")
	r.wantSounds(3)
	r.wantAlertNote(held, "was sent")
	r.tmux("select-window", "-t", unseen, ";", "respawn-pane", "-k", "-t", working)
	r.want(unseen, "#{@agent_unseen}", "")
	r.wantState(working, "")
	r.wantState(r.promptClaude(claudeSettings), "working")
	if history := r.read(historyFile); !strings.HasPrefix(history, oldHistory) || history == oldHistory {
		t.Errorf("the history does not go on from\n%s\nIt is\n%s", oldHistory, history)
	}

	r.uninstall() // only the release's receipt knows the first bytes
	for path, text := range dotfiles {
		r.wantFile(path, text)
	}
	for path := range r.homeFiles() {
		if regexp.MustCompile(`/(opencode|\.pi)/`).MatchString(path) {
			t.Errorf("%s is left", path)
		}
	}
	eventually(t, "the server", server, r.serverState)
	for pane := range strings.FieldsSeq(r.tmux("list-panes", "-a", "-F", "#{pane_id}")) {
		omits(t, r.tmux("show", "-w", "-t", pane, ";", "show", "-p", "-t", pane), "agent_")
	}
}

func TestAnUpgradeLeavesTrueDotsOnRunningAgents(t *testing.T) {
	r := bareRig(t)
	release := builtRelease(t)
	r.write(".tmux.conf", "")
	r.ok(release+"/bin/agent-state", "install", "--all")
	r.startFromHome()
	r.setenv("PATH=" + r.root + "/bin:" + r.path(installedBin) + ":/usr/bin:/bin")
	const dot = "#{@agent_name} #{@agent_state} #{@agent_msg}"
	hook := func(agent *standIn, event string, more fields) {
		program := r.path(installedBin + "/agent-hook-claude")
		agent.do(strings.Replace(agent.hookCall(event, more), "agent-hook-claude", program, 1))
	}
	report := func(args ...string) { r.ok(r.path(installedBin+"/agent-report"), args...) }

	script := r.window()
	report(script, "working")
	claude := r.standIn("claude")
	claude.status("busy", "")
	hook(claude, "UserPromptSubmit", nil)
	opencode, toOpencode := r.hostInstalled("opencode", ".config/opencode/plugins/*.js")
	toOpencode(`emit("session.status", { sessionID: "s", status: { type: "busy" } })`)
	toOpencode(`emit("permission.asked", { id: "p", sessionID: "s", permission: "bash", metadata: { command: "make" } })`)
	pi, toPi := r.hostInstalled("pi", ".pi/agent/extensions/*")
	toPi(`emit("agent_start")`)
	wantDots := func() {
		t.Helper()
		r.wantState(script, "working")
		r.wantState(claude.pane, "working")
		r.want(opencode, dot, "opencode blocked bash: make")
		r.wantState(pi, "working")
	}
	wantDots()
	r.wantSounds(1)
	oldHooks := r.ours("agent-hook-")

	r.ok(built+"/bin/agent-state", "install", "--all")
	eventually(t, "the plugins' new hooks", 2, func() int {
		return len(slices.DeleteFunc(r.ours("agent-hook-"), func(hook core.Process) bool {
			return slices.ContainsFunc(oldHooks, func(old core.Process) bool { return old.ProcessID == hook.ProcessID })
		}))
	})
	wantDots()
	r.wantSounds(1)

	report(script, "idle")
	claude.status("idle", "") // an interrupt, of which no hook tells
	toOpencode(`emit("session.idle", { sessionID: "s" })`)
	toPi(`emit("agent_settled", { aborted: false })`)
	for _, pane := range []string{script, claude.pane, opencode, pi} {
		r.wantState(pane, "idle")
	}
	r.want(pi, "#{@agent_unseen}", "1")
	r.wantFile(".local/state/agent-state/log", "")
}

// hostInstalled is host for the plugin file that an installer has written.
func (r *rig) hostInstalled(name, pattern string) (pane string, evaluate func(string)) {
	r.t.Helper()
	files, _ := filepath.Glob(r.path(pattern))
	if len(files) != 1 {
		r.t.Fatalf("%s matches %q, want one plugin", pattern, files)
	}
	return r.hostPlugin(name, r.read(files[0]))
}

func TestAnUpgradeKeepsSavedAgentsAndTranscripts(t *testing.T) {
	r := bareRig(t)
	release := builtRelease(t)
	r.script("claude", "read -r _")
	r.configure("transcripts = true\n")
	r.ok(release+"/bin/agent-state", "install", "--all")
	r.setenv("PATH=" + r.root + "/bin:" + r.path(installedBin) + ":/usr/bin:/bin")
	r.startFromHome()
	r.ok("agent-state", "name", r.talk("lost", firstID, "--effort", "high").pane, "parser")
	wantText(t, "the saved agents", `"name":"parser"`, r.kept)
	r.stop()

	r.startFromHome()
	record := r.write("chat.jsonl", chatLine("1", "user", "Go")+chatLine("2", "gemini", "First"))
	gemini := r.standIn("gemini")
	gemini.hook("BeforeAgent", fields{"session_id": secondID, "transcript_path": record})
	const begun = "agent-state transcript 1 ## User Go ## Assistant First"
	eventually(t, "the transcript", begun, r.keptText)
	file := r.transcripts()[0]
	oldText := r.read(file)

	r.ok(built+"/bin/agent-state", "install", "--all")
	r.extend(record, chatLine("3", "user", "More"))
	gemini.hook("AfterAgent", fields{"session_id": secondID, "transcript_path": record})
	eventually(t, "the transcript", begun+" ## User More", r.keptText)
	if !strings.HasPrefix(r.read(file), oldText) {
		t.Errorf("the transcript does not go on from\n%s\nIt is\n%s", oldText, r.read(file))
	}
	mentions(t, r.endedAgents(), "parser lost")
	// The release stored too little of a launch to repeat it unasked, but all that it stored is there.
	mentions(t, r.refused("restore", "parser"), r.path("lost"), "CLAUDE_CONFIG_DIR=/conf claude --effort high --resume "+firstID)
	r.wantFile(".local/state/agent-state/log", "")
}
