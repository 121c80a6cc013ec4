package adapters_test

import (
	"testing"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/heartbeat/sim"
	"tmux-agent-state/core/plumbing/config"
)

func TestADescriptionThatCannotTellAFailureStillGivesTheAnswer(t *testing.T) {
	const description = `
[[agent]]
name = "robo"
process = 'robo'
working_screen = '^Thinking'
turn.answer = '^robo: (.*)'
`
	settings, _ := config.Parse([]byte(description))
	sim.Run(t, sim.Setup{Agents: adapters.Load(settings)}, func(t *testing.T, world *sim.World) {
		pane := world.Open()
		pane.Start(core.ProcessID{}, "robo")
		for _, screen := range []string{"> ", "> sum\nThinking", "> sum\nrobo: It is 42.\n> "} {
			pane.Draw(screen)
			world.Pass(2 * time.Second)
		}
		if got := pane.Read(); got.Answer != "It is 42." || got.Outcome != core.Ended {
			t.Errorf("the turn ended in %+v", got.Ending)
		}
	})
}
