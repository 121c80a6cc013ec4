// Keeps what pi tells an extension, one file each, named in order.
import { writeFileSync } from "node:fs"

const EVENTS = `
  session_start session_shutdown session_before_compact session_compact session_compact_failed
  input before_agent_start agent_start agent_end agent_before_settle agent_settled
  turn_start turn_end message_start message_end after_provider_response ui_prompt_start ui_prompt_end
  tool_execution_start tool_call tool_result tool_execution_end`.match(/\S+/g)
// These fields hold pi's own prompts, or the whole conversation.
const BULK = /^(systemPrompt.*|context|preparation|branchEntries|sections|toolsAdded)$/
const { HOME, TMUX_PANE } = process.env
let count = 1e6

function keep(payload) {
  const text = JSON.stringify({ tmux_pane: TMUX_PANE, payload }, (key, value) => (BULK.test(key) ? "(cut)" : value))
  writeFileSync(`${HOME}/../hooks/${process.pid}.${count++}`, text)
}

function describe(ctx) {
  return {
    mode: ctx.mode,
    hasUI: ctx.hasUI,
    isIdle: ctx.isIdle(),
    hasPendingMessages: ctx.hasPendingMessages(),
    sessionId: ctx.sessionManager.getSessionId(),
    model: { id: ctx.model?.id, name: ctx.model?.name },
    contextUsage: ctx.getContextUsage(),
  }
}

export default function (pi) {
  keep({ init: { pid: process.pid, TMUX_PANE } })
  for (const name of EVENTS) pi.on(name, (event, ctx) => keep({ event, ctx: describe(ctx) }))
}
