package doctor

import (
	"fmt"
	"strings"

	"tmux-agent-state/core/act/sound"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/plumbing/config"
)

func (r *Report) checkSound(settings config.Sound) {
	if !settings.Enabled {
		r.ok("sound", "off")
		return
	}
	speaker := sound.Speaker{Settings: settings}
	for _, event := range alert.Events {
		if err := speaker.Check(event); err != nil {
			r.fail("sound", err.Error(), fmt.Sprintf("mend sound.%s or AGENT_SOUND_%s; until then the built-in sound plays", event, strings.ToUpper(string(event))))
		}
	}
	switch player, err := speaker.Player(); {
	case err == nil:
		r.ok("sound", player)
	case len(settings.Player) > 0:
		r.fail("sound", err.Error(), "mend sound.player, then: agent-state alert test")
	default:
		r.warn("sound", "the terminal's bell stands in", err.Error())
	}
}
