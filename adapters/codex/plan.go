package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// planWindows reads a count of tokens. Which window is primary depends on the plan, so only its minutes name it.
func planWindows(line string) (windows []core.PlanWindow) {
	if !strings.Contains(line, `"rate_limits"`) {
		return nil
	}
	limits := gjson.Get(line, "payload.rate_limits")
	id := limits.Get("limit_id").Str
	if id == "codex" {
		id = ""
	}
	for _, window := range []gjson.Result{limits.Get("primary"), limits.Get("secondary")} {
		if used := window.Get("used_percent"); used.Type == gjson.Number {
			windows = append(windows, core.PlanWindow{
				Limit: id, Minutes: int(window.Get("window_minutes").Int()), Percent: used.Num,
				ResetsAt: window.Get("resets_at").Int(), SeenAt: gjson.Get(line, "timestamp").Time().Unix(),
			})
		}
	}
	return windows
}
