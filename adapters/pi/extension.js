/** OMP loads this file again for each subagent, whose session has no UI and is not the first. */
function isSubagent(ctx) {
  const session = ctx.sessionManager?.getSessionId?.()
  if (ctx.hasUI || !state.session) state.session = session
  return session !== state.session
}

/** Returns what a dialog is about. pi's names no tool call, and is about the one that began last. */
function requestOf({ type, kind, title, toolCallId }, calls, cwd) {
  if (type === "ui_prompt_start") return { kind, title, cwd, ...[...calls.values()].at(-1) }
  if (type === "tool_approval_requested" && calls.has(toolCallId)) return { cwd, ...calls.get(toolCallId) }
}

export default function (pi) {
  // pi and OMP can share a folder, and then each loads both files. Only OMP's API has a field named pi.
  if ("pi" in pi !== FOR_OMP) return
  const calls = new Map() // the tool calls that have begun and may yet ask, by id
  for (const type of EVENTS)
    pi.on(type, (event, ctx) => {
      try {
        if (FOR_OMP && isSubagent(ctx)) return
        // The agent overwrites the command line that the system shows, and with it the flags.
        if (type === "session_start") feed({ argv: process.argv.slice(1) }, true)
        // Some events hold the whole conversation, so only these fields go.
        const { reason, kind, title, aborted, message, toolName, toolCallId, args, outcome, status, headers, willContinue } = event
        const text = message?.role === "assistant" ? message.content.filter((part) => part.type === "text") : undefined
        if (type === "tool_execution_start") calls.set(toolCallId, { id: toolCallId, name: toolName, args })
        if (type === "tool_execution_end") calls.delete(toolCallId)
        if (type === "agent_start" || (type === "message_end" && !FOR_OMP)) calls.clear()
        const line = {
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
        }
        const request = requestOf({ type, kind, title, toolCallId }, calls, ctx.cwd)
        const whole = request && { ...line, event: { ...line.event, request } }
        if (whole && fits(whole)) feed(whole, true)
        else feed(line)
      } catch {}
    })
}
