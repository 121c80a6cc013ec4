package test

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func TestUsageNeedsNoServerAndTheUninstallTakesItsModuleAway(t *testing.T) {
	r := bareRig(t)
	folder := r.root + "/work"
	r.setenv("CLAUDE_CONFIG_DIR=" + folder)
	mentions(t, r.installWhole("--with-claude"), folder+"/skills/agent-state/hooks/register.ts")
	mentions(t, r.ok("agent-state", "usage"), "No agent has noted")

	now := time.Now()
	figures := fmt.Sprintf(`{"seenAt":%d,"rateLimits":[{"kind":"five_hour","percentUsed":99,"resetsAt":%q},`+
		`{"kind":"seven_day","percentUsed":42,"resetsAt":%q}]}`,
		now.Add(-3*time.Hour).Unix(), now.Add(-time.Hour).Format(time.RFC3339), now.Add(time.Hour).Format(time.RFC3339))
	if err := os.WriteFile(folder+"/agent-state-usage.json", []byte(figures), 0o600); err != nil {
		t.Fatal(err)
	}
	mentions(t, r.ok("agent-state", "usage"), "has reset", "42%", "3h ago")
	wantJSON(t, r.ok("agent-state", "usage", "--format", "json"), "plans.#.[agent,window_minutes,used_percent]", `[["claude",10080,42]]`)

	r.setenv("CLAUDE_CONFIG_DIR=")
	r.uninstall()
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the uninstall left %v", left)
	}
}
