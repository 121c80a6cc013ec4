package adapters_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core/plumbing/config"
)

func TestTheManualsTableIsTheRegistry(t *testing.T) {
	text, err := os.ReadFile("../docs/reference/agents.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(text), "| Agent | Name | Tried with |")
	table, _, _ = strings.Cut(table, "\n\n")
	if rows := strings.Count(table, "\n") - 1; rows != len(shipped) {
		t.Errorf("the table has %d agents, and the registry %d", rows, len(shipped))
	}
	yes := func(has bool) string { return map[bool]string{true: "yes", false: "no"}[has] }
	for _, agent := range shipped {
		description, _ := adapters.Describe(config.Config{}, agent.Name)
		hooks := "none"
		if agent.Hookable() {
			hooks = map[bool]string{true: "optional", false: "needed"}[agent.Hookless]
		}
		row := "| " + strings.Join([]string{
			agent.Setup.Product, "`" + agent.Name + "`", cmp.Or(description.Tried, "untested"), hooks, yes(agent.Dialog != nil), yes(agent.Typing.Box != nil),
			yes(agent.Transcript != nil), yes(agent.Restore.Resume != ""), yes(agent.RemoteSources != nil),
		}, " | ") + " |"
		if !strings.Contains(table, "\n"+row) {
			t.Errorf("the table lacks this row:\n%s", row)
		}
	}
}
