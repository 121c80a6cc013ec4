const EVENTS = /^(session\.(status|idle|error|created|updated|deleted)|message\.updated|permission\.|question\.)/

const isText = (part) => part?.type === "text" && !part.synthetic && !part.ignored && typeof part.text === "string"

/** Returns a line of the transcript that the adapter keeps, which takes events of up to 1 MiB. */
function said(role, part, time) {
  const text = Buffer.byteLength(JSON.stringify(part.text)) > 1e6 ? part.text.slice(0, 160000) + "…" : part.text
  return { id: part.id, timestamp: new Date(Number(time) || Date.now()).toISOString(), role, text }
}

/** Passes on what a resumed session has said before, as far back as one event can hold. */
async function recall(client, session) {
  const { data } = await client.session.messages({ path: { id: session } })
  let room = 1e6
  const lines = data
    .filter(({ info }) => info.role === "user" || (info.time.completed && !info.summary))
    .flatMap(({ info, parts }) => parts.filter(isText).map((part) => said(info.role, part, part.time?.end ?? info.time.created)))
    .reverse()
    .filter((line) => (room -= Buffer.byteLength(JSON.stringify(line)) + 1) > 0)
  feed({ session, said: lines.reverse() }, true)
}

export const TmuxAgentState = async (context) => {
  const known = new Set() // the sessions that need no recall
  const aside = new Set() // subagents' sessions, and the messages that hold a compaction's summary
  const keep = (session, lines) => aside.has(session) || feed({ session, said: lines }, true)
  feed({ hook: "init" })
  return {
    event: async ({ event }) => {
      const { info, part } = event?.properties ?? {}
      if (event?.type === "session.created") known.add(info?.id)
      if (info?.role ? info.summary === true : info?.parentID) aside.add(info.id)
      const endOfText = part?.type === "text" && part.time?.end
      if (endOfText && isText(part) && !aside.has(part.messageID)) keep(part.sessionID, [said("assistant", part, part.time.end)])
      if (endOfText || EVENTS.test(event?.type)) feed({ hook: "event", event })
    },
    "chat.message": async (input, output) => {
      const [session, parts] = [input?.sessionID, output?.parts?.filter?.(isText) ?? []]
      for (const part of parts) keep(session, [said("user", part, output.message?.time?.created)])
      feed({ hook: "chat.message", input: { sessionID: session }, output: { parts: [{ text: parts[0]?.text }] } })
      if (process.env.TMUX && !known.has(session) && !aside.has(session)) recall(context?.client, session).catch(() => {})
      known.add(session)
    },
    "chat.params": async (input) => feed({ hook: "chat.params", input: { model: { id: input?.model?.id, limit: input?.model?.limit } } }),
  }
}
