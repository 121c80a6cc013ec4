package claude

import (
	_ "embed"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// planFile is what the module writes. No hook, transcript or session file has the plan's figures.
const planFile = "agent-state-usage.json"

//go:embed register.ts
var module string

func addPlan(agent *core.Agent) {
	if agent.Name != "claude" { // a fork may load no modules
		return
	}
	const about = `"description": "Installed by tmux-agent-state. It notes how much of your plan is used."`
	agent.Plan = core.PlanLog{Files: planFile, Read: planWindows}
	agent.Setup.Leaves = []string{planFile}
	agent.Setup.Beside = map[string]string{
		"skills/agent-state/.claude-plugin/plugin.json": `{"name": "agent-state", "version": "1.0.0", ` + about + "}\n",
		"skills/agent-state/hooks/hooks.json":           `{"modules": ["./register.ts"], ` + about + "}\n",
		"skills/agent-state/hooks/register.ts":          module,
	}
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
