const EVENTS = `session_start session_shutdown agent_start agent_settled ui_prompt_start ui_prompt_end
  session_before_compact session_compact session_compact_failed message_end tool_execution_start
  input session_info_changed after_provider_response agent_before_settle`.split(/\s+/)

export default function (pi) {
  for (const type of EVENTS)
    pi.on(type, (event, ctx) => {
      try {
        // Some events hold the whole conversation, so only these fields go.
        const { reason, kind, title, aborted, message, toolName, args, outcome, status, headers } = event
        const text = message?.role === "assistant" ? message.content.filter((part) => part.type === "text") : undefined
        feed({
          event: {
            type, reason, kind, title, aborted, toolName, outcome, status,
            text: type === "input" ? event.text : undefined,
            headers: headers && { date: headers.date, "retry-after": headers["retry-after"] },
            args: args && { command: args.command, path: args.path },
            message: text && { role: "assistant", content: text, errorMessage: message.errorMessage },
          },
          ctx: {
            mode: ctx.mode, hasUI: ctx.hasUI, isIdle: ctx.isIdle(), sessionId: ctx.sessionManager?.getSessionId?.(),
            sessionName: ctx.sessionManager?.getSessionName?.(), sessionFile: ctx.sessionManager?.getSessionFile?.(),
            model: { id: ctx.model?.id }, contextUsage: ctx.getContextUsage?.(),
          },
        })
      } catch {}
    })
}
