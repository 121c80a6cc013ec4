package test

import (
	"encoding/base64"
	"encoding/json"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

// hosts load our JavaScript as each agent does, and define emit for the code that is typed to them.
var hosts = map[string]string{
	"opencode": screenRequests + `const hooks = await (plugin.default?.server ?? Object.values(plugin)[0])({ client })
const emit = (type, properties) => hooks.event({ event: { type, properties } })`,
	"opencode2": opencode2Screen,
	"pi": `const on = {}; plugin.default({ on: (type, handler) => (on[type] = handler) })
const emit = (type, more) => on[type]?.({ type, ...more }, { mode: "tui", hasUI: true, isIdle: () => false })`,
	"omp": `const on = {}; plugin.default({ pi: {}, on: (type, handler) => (on[type] = handler) })
const emit = (type, more, id = "main") => on[type]?.({ type, ...more }, { hasUI: id === "main", isIdle: () => false, sessionManager: { getSessionId: () => id } })`,
}

// host runs an agent's plugin under Node in a new window. It evaluates each line typed, and ends with its input.
func (r *rig) host(name, hookPath string, args ...string) (pane string, evaluate func(string)) {
	r.t.Helper()
	plugin := adapters.Load(config.Default()).Find(name).Setup.Plugin
	return r.hostPlugin(name, strings.ReplaceAll(plugin, "HOOK_PATH", strconv.Quote(hookPath)), args...)
}

func (r *rig) hostPlugin(name, plugin string, args ...string) (pane string, evaluate func(string)) {
	r.t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		r.t.Skip("Node.js is not installed")
	}
	r.write(name+"-plugin.mjs", plugin)
	script := r.write(name+".mjs", `import * as plugin from "./`+name+`-plugin.mjs"; import readline from "node:readline"
`+hosts[name]+`
for await (const line of readline.createInterface({ input: process.stdin })) await eval(line)`)
	pane = r.window()
	evaluate = func(line string) { r.tmux("send-keys", "-t", pane, "-l", line+"\n") }
	evaluate(node + " " + script + " " + strings.Join(args, " ") + " >said 2>&1; echo exit $? >>said")
	r.want(pane, "#{pane_current_command}", "node")
	return pane, evaluate
}

func TestOpencodeThroughItsPlugin(t *testing.T) {
	r := newRig(t)
	pane, evaluate := r.host("opencode", built+"/bin/agent-hook-opencode")
	r.want(pane, "#{@agent_name} #{@agent_state}", "opencode idle")
	evaluate(`for (const sessionID of ["parent", "child"]) emit("session.status", { sessionID, status: { type: "busy" } })`)
	evaluate(`emit("permission.asked", { id: "p", sessionID: "child", permission: "bash", metadata: { command: "make" } })`)
	r.want(pane, "#{@agent_state} #{@agent_msg}", "blocked bash: make")
	r.wantSounds(1)

	for _, adapter := range r.ours("agent-hook-opencode") {
		must(t, syscall.Kill(adapter.PID, syscall.SIGKILL))
	}
	r.keepsState(pane, "blocked")
	evaluate(`emit("session.idle", { sessionID: "child" })`)
	r.wantState(pane, "working")
	r.wantSounds(1)

	r.tmux("send-keys", "-t", pane, "C-d")
	eventually(t, "what the agent printed", "exit 0\n", func() string { return r.read("said") })
	r.wantState(pane, "")
	eventually(t, "adapters left", 0, func() int { return len(r.ours("agent-hook-")) })
}

func TestAnOpencodeServerMarksNoPane(t *testing.T) {
	r := newRig(t)
	pane, evaluate := r.host("opencode", built+"/bin/agent-hook-opencode", "--port", "4096", "serve")
	evaluate(`emit("session.status", { sessionID: "s", status: { type: "busy" } })`)
	eventually(t, "adapters", 1, func() int { return len(r.ours("agent-hook-")) })
	r.keepsState(pane, "")
}

func TestPiThroughItsExtension(t *testing.T) {
	r := newRig(t)
	pane, evaluate := r.host("pi", built+"/bin/agent-hook-pi")
	evaluate(`emit("agent_start"); emit("ui_prompt_start", { title: "Allow?" })`)
	r.want(pane, "#{@agent_name} #{@agent_state} #{@agent_msg}", "pi blocked Allow?")
	evaluate(`emit("ui_prompt_end"); emit("agent_end"); emit("message_end", { message: { role: "assistant", content: 7 } })`)
	r.keepsState(pane, "working")
	evaluate(`emit("agent_settled", { aborted: false })`)
	r.want(pane, "#{@agent_state} #{@agent_unseen}", "idle 1")
}

// conversation returns the conversation in a pane's record.
func (r *rig) conversation(pane string) core.Conversation {
	var record core.Private
	text, _ := base64.RawURLEncoding.DecodeString(r.format(pane, "#{@agent_record}"))
	_ = json.Unmarshal(text, &record)
	return record.Conversation
}

func TestPiTellsTheCommandLineThatItOverwrites(t *testing.T) {
	r := newRig(t)
	pane, evaluate := r.host("pi", built+"/bin/agent-hook-pi", "--tools", "read")
	evaluate(`process.title = "pi"; emit("session_start")`)
	want := r.path("pi.mjs") + "\x00--tools\x00read"
	eventually(t, "the command line", want, func() string { return r.conversation(pane).Args })
}

func TestAHeadlessPiUnderAnotherAgentReportsNothing(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	headless := r.newStandIn("pi")
	claude.do(headless.commandLine("-p") + " &")
	headless.await(claude.pane)
	headless.do(`echo '{"event":{"type":"agent_settled"},"ctx":{"hasUI":false}}' | agent-hook-pi`)
	if got := r.format(claude.pane, "#{@agent_name} #{@agent_state}"); got != "claude working" {
		t.Fatalf("the pane is %q", got)
	}
}

func TestAPluginOutlivesItsProgram(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"opencode", "pi"} {
		t.Run(agent, func(t *testing.T) {
			r := newRig(t)
			pane, evaluate := r.host(agent, "/deleted/agent-hook")
			evaluate(`emit("agent_start"); emit("session.idle", {})`)
			evaluate(`emit("agent_settled"); emit("session.idle")`)
			r.tmux("send-keys", "-t", pane, "C-d")
			eventually(t, "what the agent printed", "exit 0\n", func() string { return r.read("said") })
		})
	}
}
