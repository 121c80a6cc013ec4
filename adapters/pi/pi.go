// Package pi is what a description cannot say of pi and its fork OMP: their events and their dialogs.
package pi

import (
	_ "embed"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/pluginjs"
	"tmux-agent-state/adapters/source"
)

//go:embed extension.js
var extension string

// forPi comes before the extension, and names the events that it passes on.
const forPi = "const FOR_OMP = false\nconst EVENTS = `" + `session_start session_shutdown agent_start agent_settled ui_prompt_start ui_prompt_end
  session_before_compact session_compact session_compact_failed message_end tool_execution_start
  input session_info_changed after_provider_response agent_before_settle` + "`.split(/\\s+/)\n\n"

// Extend gives a described agent the extension, and the reader of its events. Those tell more than the screen, which is then not read.
func Extend(described *source.Described) {
	agent := described.Agent
	agent.Stream, agent.Setup.Plugin = stream, pluginjs.Feed+forPi+extension
	agent.Request = requestOf
	agent.Sources, agent.Hookless = described.TranscriptOnly, false
	agent.Finishes = func(line string) bool { return gjson.Get(line, "message.stopReason").Str == "stop" }
	described.Agent.Calls = calls
}
