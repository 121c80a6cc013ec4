package board

import (
	"math"
	"strings"
	"testing"

	agentstate "tmux-agent-state"
	"tmux-agent-state/core/act/display"
)

// luminance is as WCAG 2 defines it.
func luminance(color string) float64 {
	linear := func(part uint32) float64 {
		share := float64(part) / 0xffff
		if share <= 0.04045 {
			return share / 12.92
		}
		return math.Pow((share+0.055)/1.055, 2.4)
	}
	r, g, b, _ := tmuxColor(color).RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

func TestEveryMarkStandsOutOnLightAndDarkGrounds(t *testing.T) {
	colors := 0
	for option, color := range display.Defaults(string(agentstate.Conf)) {
		if !strings.HasPrefix(option, "@agent_color_") {
			continue
		}
		colors++
		for _, ground := range []string{"#ffffff", "#fdf6e3", "#eff1f5", "#000000", "#1c1c1c", "#282828"} {
			a, b := luminance(color)+0.05, luminance(ground)+0.05
			if contrast := max(a/b, b/a); contrast < 3 {
				t.Errorf("%s has a contrast of %.2f on %s", option, contrast, ground)
			}
		}
	}
	if colors == 0 {
		t.Error("agents.conf has no colours")
	}
}
