package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

func addPlan(agent *core.Agent) {
	agent.Plan = core.PlanLog{Files: "agent-state-usage.json", Read: planWindows}
}

// windowMinutes has the start of each kind of limit. What follows it names a model, as in seven_day_opus.
var windowMinutes = map[string]int{"five_hour": 5 * 60, "seven_day": 7 * 24 * 60}

func planWindows(line string) (windows []core.PlanWindow) {
	for _, limit := range gjson.Get(line, "rateLimits").Array() {
		for kind, minutes := range windowMinutes {
			model, found := strings.CutPrefix(limit.Get("kind").Str, kind)
			if !found || limit.Get("percentUsed").Type != gjson.Number {
				continue
			}
			windows = append(windows, core.PlanWindow{
				Limit: strings.TrimPrefix(model, "_"), Minutes: minutes, Percent: limit.Get("percentUsed").Num,
				ResetsAt: max(0, limit.Get("resetsAt").Time().Unix()), SeenAt: gjson.Get(line, "seenAt").Int(),
			})
		}
	}
	return windows
}
