package test

import (
	"strings"
	"testing"
)

func TestDoctorNamesAnAgentWhoseHooksStaySilent(t *testing.T) {
	r := bareRig(t)
	r.script("gemini", "echo 'gemini 9.1.0-preview.2'")
	r.install("--with-gemini")
	r.startFromHome()
	agent := r.standIn("gemini")
	turn := func(hooks bool) {
		agent.title("✦ Working")
		r.wantState(agent.pane, "working")
		if hooks {
			agent.hook("AfterAgent", nil)
		}
		agent.title("◇ Ready")
		r.wantState(agent.pane, "idle")
	}
	const silent = "our hook said nothing"

	omits(t, r.warnings(), silent)
	turn(false)
	eventually(t, "the warning", true, func() bool { return strings.Contains(r.warnings(), silent) })
	mentions(t, r.warnings(), "Gemini CLI 9.1.0-preview.2", "restart Gemini CLI", "install --with-gemini", "last tried with 0.")
	turn(true)
	eventually(t, "the warning", false, func() bool { return strings.Contains(r.warnings(), silent) })
}
