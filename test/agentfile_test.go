package test

import (
	"strings"
	"testing"
)

const sharedAgent = "\ufeffprocess = 'robo'\r\nworking_screen = 'Esc to stop'\r\nblocked_screen = 'Go on\\? \\[y/n\\]\\z'\r\n"

func TestADescriptionIsTriedAndThenDroppedIntoTheFolder(t *testing.T) {
	r := newRig(t)
	robo := r.standIn("robo", "chat")
	robo.do("echo 'Thinking. Esc to stop'")
	draft := r.write("robo.toml", sharedAgent)
	wantText(t, "explain", `working_screen matches "Esc to stop"`, func() string { return r.ok("agent-state", "explain", robo.pane, "--agent", draft) })
	mentions(t, strings.Join(strings.Fields(r.ok("agent-state", "explain", robo.pane, "--agent", draft)), " "),
		`process matches "robo chat"`, "blocked_screen no match", "state working")

	r.write(".config/agent-state/agents/robo.toml", sharedAgent)
	r.tmux("select-window", "-t", robo.pane)
	r.want(robo.pane, "#{@agent_name} #{@agent_state}", "robo working")
	r.write(".config/agent-state/agents/robo.toml", strings.Replace(sharedAgent, "Esc to stop", "Ctrl-C to stop", 1))
	r.wantState(robo.pane, "idle")

	saved := r.write("saved.txt", "\ufeffRun make\r\n\x1b[1mGo on? [y/n]\x1b[0m  \r\n\r\n")
	mentions(t, strings.Join(strings.Fields(r.ok("agent-state", "explain", "--agent", "robo", "--screen", saved)), " "), "state blocked")
	mentions(t, r.refused("explain", "--agent", "nobody", "--screen", saved), "no agent is called")
}

func TestAFaultyFileIsNamedByItsLine(t *testing.T) {
	r := bareRig(t)
	for name, text := range map[string]string{
		"pattern": "process = 'x'\nidle_screen = '('", "table": "[[agent]]\nname = 'x'", "wide": "p\x00r\x00", "parent": "process = 'x'\nlike = 'nobody'",
		"homeless": "process = 'x'\nlike = 'kilo'",
	} {
		r.write(".config/agent-state/agents/"+name+".toml", text)
	}
	mentions(t, r.refused("config"), "pattern.toml:2: ", "table.toml:1: ", "no [[agent]]", "UTF-16", "parent.toml: ", "needs a folder")
}

func TestAForkTakesItsParentsHooksUnderItsOwnName(t *testing.T) {
	r := bareRig(t)
	r.write(".config/agent-state/agents/fork.toml", "like = 'gemini'\nprocess = 'fork'\nfolder = ['~/.fork']\n")
	r.install("--with-fork")
	r.startFromHome()
	fork := r.standIn("fork")
	call := fork.hookCall("Notification", fields{"notification_type": "ToolPermission", "message": "May I?"})
	fork.do(strings.Replace(call, "agent-hook-fork", quote(r.hookCommands(".fork/settings.json")["Notification"][0]), 1))
	r.want(fork.pane, "#{@agent_name} #{@agent_msg}", "fork May I?")
}

func TestAnUntestedDescriptionGivesWayToThePersonsOwnHook(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"droid", "factory"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			droid := r.standIn("droid")
			r.window()
			r.want(droid.pane, "#{@agent_name} #{@agent_state}", "droid idle")
			droid.do(`echo '{"event":"UserPromptSubmit"}' | agent-hook-generic ` + name)
			r.want(droid.pane, "#{@agent_name} #{@agent_state}", name+" working")
			r.keepsState(droid.pane, "working")
		})
	}
}
