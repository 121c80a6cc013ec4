package doctor

import (
	"tmux-agent-state/core/alert/sound"
	"tmux-agent-state/core/config"
)

func (r *Report) checkSound(settings config.Sound) {
	switch player, err := (sound.Speaker{Settings: settings}).Player(); {
	case !settings.Enabled:
		r.ok("sound", "off")
	case err == nil:
		r.ok("sound", player)
	case len(settings.Player) > 0:
		r.fail("sound", err.Error(), "mend sound.player, then: agent-state alert test")
	default:
		r.warn("sound", "the terminal's bell stands in", err.Error())
	}
}
