/** OMP loads this file again for each subagent, whose session has no UI and is not the first. */
function isSubagent(ctx) {
  const session = ctx.sessionManager?.getSessionId?.()
  if (ctx.hasUI || !state.session) state.session = session
  return session !== state.session
}

export default function (pi) {
  // pi and OMP can share a folder, and then each loads both files. Only OMP's API has a field named pi.
  if ("pi" in pi !== FOR_OMP) return
  for (const type of EVENTS)
    pi.on(type, (event, ctx) => {
      try {
        if (FOR_OMP && isSubagent(ctx)) return
        // The agent overwrites the command line that the system shows, and with it the flags.
        if (type === "session_start") feed({ argv: process.argv.slice(1) }, true)
        // Some events hold the whole conversation, so only these fields go.
        const { reason, kind, title, aborted, message, toolName, toolCallId, args, outcome, status, headers, willContinue } = event
        const text = message?.role === "assistant" ? message.content.filter((part) => part.type === "text") : undefined
        feed({
          event: {
            type, reason, kind, title, aborted, toolName, toolCallId, outcome, status, willContinue,
            text: type === "input" ? event.text : undefined,
            headers: headers && { date: headers.date, "retry-after": headers["retry-after"] },
            args: args && { command: args.command, path: args.path, questions: [{ question: args.questions?.[0]?.question }] },
            message: text && { role: "assistant", content: text, stopReason: message.stopReason, errorMessage: message.errorMessage },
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
