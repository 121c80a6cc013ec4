package test

import (
	"os"
	"strings"
	"testing"
)

const madeUp = `
[[agent]]
name = "robo"
process = 'robo'
folder = ["$ROBO_HOME", "~/.robo"]

[agent.hooks]
file = "settings.json"
timeout = 5

[[agent.hooks.event]]
name = "TurnStart"
state = "working"

[[agent.hooks.event]]
name = "Ask"
when = { kind = "shell|edit" }
state = "blocked"
label = "Run"
message = ["call.command"]
`

func TestAnAgentWithHooksIsAddedThroughConfigAlone(t *testing.T) {
	const settings, own = ".robo/settings.json", "{\n  \"theme\": \"dark\"\n}\n"
	r := bareRig(t)
	r.configure(madeUp)
	r.write(settings, own)
	mentions(t, r.install("--help"), "--with-robo")
	r.install("--with-robo")
	r.startFromHome()
	r.wantFailures()

	robo := r.standIn("robo")
	r.window()
	call := func(event string, more fields) {
		robo.do(strings.Replace(robo.hookCall(event, more), "agent-hook-robo", quote(r.hookCommands(settings)[event][0]), 1))
	}
	call("TurnStart", nil)
	call("Ask", fields{"kind": "reminder"})
	r.want(robo.pane, "#{@agent_name} #{@agent_state}", "robo working")
	call("Ask", fields{"kind": "shell", "call": fields{"command": "make"}})
	r.want(robo.pane, "#{@agent_state} #{@agent_msg}", "blocked Run: make")
	r.wantMarkedTab()
	wantText(t, "doctor", "last reported", func() string { return r.ok("agent-state", "doctor") })

	r.configure("")
	call("TurnStart", nil)
	r.wantLog("gives this agent hooks")
	r.uninstall()
	r.wantFile(settings, own)
	if _, err := os.Stat(r.path(installedBin)); err == nil {
		t.Error("the link to the hook is left")
	}
}

func TestDoctorAndConfigNameTheLineOfAFaultyAgent(t *testing.T) {
	r := bareRig(t)
	r.configure(strings.Replace(madeUp, "process =", "dialog = 'round'\nprocess =", 1))
	r.wantFailures("config.toml:2: ", "dialog must be")
	mentions(t, r.refused("config"), "config.toml:2: ")
}

func TestARuleIsFollowedWhateverItsNameOrProcess(t *testing.T) {
	t.Parallel()
	for _, rule := range []struct{ name, pattern, program string }{
		{"mine", `\Qmy.agent`, "my.agent"}, {"claude", "wrapper", "wrapper"}, {"mine", "opencode", "opencode"}, {"opencode", "opencode", "opencode"},
	} {
		t.Run(rule.name+" "+rule.program, func(t *testing.T) {
			r := newRig(t)
			table := "[[agent]]\nname = '" + rule.name + "'\nprocess = '" + rule.pattern + "'\nworking_screen = 'busy'\n"
			r.configure(table)
			agent := r.standIn(rule.program)
			r.window()
			agent.show("busy")
			r.want(agent.pane, "#{@agent_name} #{@agent_state}", rule.name+" working")

			r.configure(table + "blocked_screen = 'asking'\n")
			agent.show("asking")
			r.wantState(agent.pane, "blocked")
			agent.show("ready")
			r.wantState(agent.pane, "idle")
		})
	}
}

func TestTheUsersOwnTitleWakesTheHeartbeat(t *testing.T) {
	r := bareRig(t)
	r.configure("[[agent]]\nname = 'mine'\nprocess = 'mine'\ntitle_first = true\nworking_title = '^busy'\nidle_title = '^ready'\n")
	r.start(sourceLine())
	wantText(t, "the titles", "^busy", func() string { return r.tmux("show", "-gqv", "@agent_title_class") })
	agent := r.standIn("mine")
	for _, step := range [][2]string{{"ready", "idle"}, {"busy", "working"}, {"ready", "idle"}} {
		agent.title(step[0])
		r.wantState(agent.pane, step[1])
	}
}

func TestAnInstallAddsAMissingHookAndRemovesOneThatIsNotDescribed(t *testing.T) {
	const settings = ".gemini/settings.json"
	r := bareRig(t)
	r.install("--with-gemini")
	r.startFromHome()
	r.write(settings, strings.Replace(r.read(settings), `"SessionStart"`, `"BeforeAgent"`, 1))
	r.wantFailures("out of date")

	r.install("--with-gemini")
	r.wantFailures()
	mentions(t, r.read(settings), "SessionStart")
	omits(t, r.read(settings), "BeforeAgent")
}
