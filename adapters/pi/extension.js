const EVENTS = `session_start session_shutdown agent_start agent_settled ui_prompt_start ui_prompt_end
  session_before_compact session_compact session_compact_failed message_end tool_execution_start`.split(/\s+/)

export default function (pi) {
  for (const type of EVENTS)
    pi.on(type, (event, ctx) => {
      try {
        // Some events hold the whole conversation, so only these fields go.
        const { reason, kind, title, aborted, message, toolName, args } = event
        const text = message?.role === "assistant" ? message.content.filter((part) => part.type === "text") : undefined
        feed({
          event: {
            type, reason, kind, title, aborted, toolName,
            args: args && { command: args.command, path: args.path },
            message: text && { role: "assistant", content: text, errorMessage: message.errorMessage },
          },
          ctx: {
            mode: ctx.mode, hasUI: ctx.hasUI, isIdle: ctx.isIdle(), sessionId: ctx.sessionManager?.getSessionId?.(),
            model: { id: ctx.model?.id }, contextUsage: ctx.getContextUsage?.(),
          },
        })
      } catch {}
    })
}
