package test

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

const opencode2Plugin = ".config/opencode/plugins/agent-state-tui/tui.js"

// opencode2Screen plays the process of one pane of opencode 2, with a store that the typed code changes.
const opencode2Screen = `
const store = { route: { type: "home" }, running: [], asked: [], messages: [] }
const of = (id) => (item) => item.sessionID === id
let listener
const emit = (type, data) => listener({ details: { type, data } })
plugin.default.setup({
  ui: { router: { current: () => store.route } },
  client: { message: { list: async ({ sessionID }) => ({ data: store.messages.filter(of(sessionID)).reverse(), cursor: {} }) } },
  data: { listen: (heard) => (listener = heard), location: { default() {} }, session: {
    root: (id) => id, family: () => [], get() {},
    status: (id) => (store.running.includes(id) ? "running" : "idle"),
    permission: { list: (id) => store.asked.filter(of(id)) }, form: { list() {} }, pending: { list: () => [] },
    message: { list: (id) => store.messages.filter(of(id)), get() {} },
  } },
})`

func TestOpencode2ThroughItsPlugin(t *testing.T) {
	r := newRig(t)
	r.installWhole("--with-opencode")
	pane, evaluate := r.hostInstalled("opencode2", opencode2Plugin)
	r.want(pane, "#{@agent_name} #{@agent_state}", "opencode idle")
	evaluate(`store.running = ["ses_a"]; store.asked = [{ id: "p", sessionID: "ses_a", action: "shell", resources: ["make"] }]`)
	r.keepsState(pane, "idle")
	evaluate(`store.route = { type: "session", sessionID: "ses_a" }`)
	r.want(pane, "#{@agent_state} #{@agent_msg}", "blocked shell: make")

	for _, adapter := range r.ours("agent-hook-opencode") {
		must(t, syscall.Kill(adapter.PID, syscall.SIGKILL))
	}
	r.keepsState(pane, "blocked")
	evaluate(`store.asked = []`) // with no event, as after a lost connection
	r.wantState(pane, "working")

	evaluate(`store.messages = [{ id: "m", sessionID: "ses_a", type: "assistant", time: { completed: Date.now() }, content: [{ type: "text", text: "Built." }] }]`)
	evaluate(`store.running = []; emit("session.execution.succeeded", { sessionID: "ses_a" })`)
	r.want(pane, "#{@agent_state} #{@agent_outcome}", "idle done")
	mentions(t, r.ok("agent-state", "transcript", pane), "Built.")
}

func TestAConversationThatOpencode2TakesOverIsKeptOnce(t *testing.T) {
	r := newRig(t)
	pane, evaluate := r.host("opencode", built+"/bin/agent-hook-opencode")
	evaluate(`const at = (id, second, text) => ({ id, timestamp: "2026-01-01T00:00:0" + second + "Z", role: "user", text }); ` +
		`for (const line of [{ said: [at("a", 1, "early"), at("b", 2, "same")] }, { said: [at("c", 2, "same"), at("d", 3, "late")], gapless: true }, { hook: "opened" }]) ` +
		`tmuxAgentState.adapter.stdin.write(JSON.stringify({ ...line, session: "ses_a" }) + "\n")`)
	eventually(t, "the conversation", "ses_a", func() string { return r.conversation(pane).ID })
	text := r.ok("agent-state", "transcript", pane)
	mentions(t, text, "early", "late")
	if strings.Count(text, "same") != 1 {
		t.Errorf("the transcript is\n%s", text)
	}
}

func TestAnInstallWithNoPluginForOpencode2IsBroughtUpToDate(t *testing.T) {
	r := bareRig(t)
	before := r.homeFiles()
	r.installWhole("--with-opencode")
	must(t, os.Remove(r.path(opencode2Plugin)))
	mentions(t, r.run("agent-state", "doctor").stdout, "out of date")
	mentions(t, r.installWhole("--with-opencode"), r.path(opencode2Plugin))
	if said := r.run("agent-state", "doctor").stdout; strings.Contains(said, "out of date") {
		t.Errorf("doctor says\n%s", said)
	}
	r.uninstall("--purge")
	r.wantHomeFiles(before)
}
