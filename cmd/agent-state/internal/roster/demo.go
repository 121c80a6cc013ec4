package roster

import (
	"strings"

	"tmux-agent-state/core"
)

// DemoAgent is the kind of agent in the demo's windows.
const DemoAgent = "demo"

// DemoDialog is the screen of the demo's blocked agent. The key 1 or 2 answers it.
const DemoDialog = demoRequest + "\n\n  1. Yes\n  2. No"

const demoRequest = "May I run the tests?\n  npm test\nThis is the demo, so nothing will run."

// readDemoDialog lets the demo's dialog be answered as a real one is.
func readDemoDialog(screen string) (core.Dialog, bool) {
	text := strings.Split(demoRequest, "\n")
	options := []core.Option{{Label: "Yes", Kind: core.Allow, Keys: []string{"1"}}, {Label: "No", Kind: core.Deny, Keys: []string{"2"}}}
	return core.Dialog{Subject: text[0], Text: text, Whole: true, Options: options}, showsDemoDialog(screen)
}

// showsDemoDialog reports whether a screen holds DemoDialog and no more, however its lines are wrapped.
func showsDemoDialog(screen string) bool {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	return squeezed(screen) == squeezed(DemoDialog)
}
