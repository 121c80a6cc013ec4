package test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core/plumbing/config"
)

// hookOf returns a link to the generic hook, such as an install makes.
func (r *rig) hookOf(agent string) string {
	link := r.t.TempDir() + "/agent-hook-" + agent
	must(r.t, os.Symlink(built+"/bin/agent-hook-generic", link))
	return link
}

func TestOMPsSubagentEndsNoTurn(t *testing.T) {
	r := newRig(t)
	pane, evaluate := r.host("omp", r.hookOf("omp"))
	evaluate(`emit("agent_start"); emit("agent_end", { willContinue: true })`)
	r.want(pane, "#{@agent_name} #{@agent_state}", "omp working")
	evaluate(`for (const type of ["session_start", "agent_start", "agent_end", "session_shutdown"]) emit(type, {}, "child")`)
	r.keepsState(pane, "working")
	evaluate(`for (const id of "ab") emit("tool_execution_start", { toolCallId: id, toolName: "bash", args: { command: id } })`)
	evaluate(`for (const toolCallId of "ab") emit("tool_approval_requested", { toolCallId, toolName: "bash" })`)
	r.want(pane, "#{@agent_state} #{@agent_msg}", "blocked bash: a")
	evaluate(`emit("tool_approval_resolved", { toolCallId: "a" })`)
	r.want(pane, "#{@agent_state} #{@agent_msg}", "blocked bash: b")
	evaluate(`emit("tool_approval_resolved", { toolCallId: "b" })`)
	r.wantState(pane, "working")

	evaluate(`import("node:fs").then((fs) => fs.writeFileSync("/dev/tty", "\x1b]2;\u03c0 > project\x07"))`)
	r.want(pane, "#{@agent_state} #{@agent_outcome}", "idle interrupted")
}

func TestPiAndOMPEachIgnoreTheOthersExtension(t *testing.T) {
	t.Parallel()
	for name, api := range map[string]string{"pi": "pi: {},", "omp": ""} {
		t.Run(name, func(t *testing.T) {
			node, err := exec.LookPath("node")
			if err != nil {
				t.Skip("Node.js is not installed")
			}
			plugin := adapters.Load(config.Default()).Find(name).Setup.Plugin
			script := strings.Replace(plugin, "export default function", "function load", 1) + fmt.Sprintf("load({ %s on: console.log })", api)
			if out, err := exec.Command(node, "--input-type=module", "-e", script).CombinedOutput(); err != nil || len(out) > 0 {
				t.Errorf("it subscribed in the other agent: %v\n%s", err, out)
			}
		})
	}
}
