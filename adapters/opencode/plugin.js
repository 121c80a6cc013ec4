const EVENTS = /^(session\.(status|idle|error|created|updated|deleted)|message\.updated|permission\.|question\.)/

const isText = (part) => part?.type === "text" && !part.synthetic && !part.ignored && typeof part.text === "string"

/** Passes on a resumed session's first prompt, and what it has said before. */
async function recall(client, session) {
  const { data } = await client.session.messages({ path: { id: session } })
  const first = data.find(({ info }) => info.role === "user")?.parts.find(isText)
  if (first) feed({ hook: "chat.message", input: { sessionID: session }, output: { parts: [{ text: first.text }] } })
  const lines = data
    .filter(({ info }) => info.role === "user" || (info.time.completed && !info.summary))
    .flatMap(({ info, parts }) => parts.filter(isText).map((part) => said(info.role, part, part.time?.end ?? info.time.created)))
  feedLatest(session, lines)
}

/**
 * Returns the session that a request of the screen's shows to be open: it fetches one on entering it, and posts prompts to it.
 * @param {string} message
 * @returns {string | undefined}
 */
function sessionIn(message) {
  const request = /"url":"[^"?]*\/session\/(ses_\w+)(\/(?:message|prompt_async|command|shell))?(?:\?[^"]*)?","method":"(\w+)"/
  const [, session, action, method] = request.exec(message) ?? []
  return method === (action ? "POST" : "GET") ? session : undefined
}

/** Matches the request in which Kilo's screen says that it has no session. */
const NO_SESSION = /"url":"[^"?]*\/session\/viewed[?"].*\\"attached\\":\[\],\\"visible\\":\[\]/

/**
 * Calls back when the screen opens a session or leaves all. No event tells of that, but plugins run in the worker thread
 * to which the screen sends its requests. With --port those go over the network, and nothing is heard.
 * @param {(session: string) => Promise<void>} opened
 * @param {() => void} left
 */
function followScreen(opened, left) {
  if (!process.env.TMUX || typeof globalThis.onmessage !== "function") return
  if (state.listener) globalThis.removeEventListener("message", state.listener)
  state.listener = ({ data }) => {
    const start = typeof data === "string" ? data.slice(0, 8000) : ""
    const session = sessionIn(start)
    if (session) opened(session).catch(() => {})
    else if (NO_SESSION.test(start)) left()
  }
  globalThis.addEventListener("message", state.listener)
}

/** Passes on a permission or a question with the input of its tool call. Of one that is too large, only the start goes. */
function ask({ type, properties }, input, worktree) {
  const { id, sessionID, permission, patterns, metadata, questions } = properties ?? {}
  const files = metadata?.files?.map?.(({ filePath, movePath, type }) => ({ filePath, movePath, type }))
  const asked = { id, sessionID, permission, patterns, questions, metadata: { ...metadata, files, filediff: undefined } }
  const line = { hook: "event", event: { type, properties: asked }, input: metadata?.diff ? undefined : input, worktree, whole: true }
  if (fits(line)) return feed(line, true)
  asked.metadata = { command: metadata?.command, filepath: metadata?.filepath }
  asked.patterns = patterns?.slice(0, 1)
  asked.questions = [{ question: questions?.[0]?.question }]
  feed({ hook: "event", event: line.event })
}

async function server(context) {
  const known = new Set() // the sessions that need no recall
  const aside = new Set() // subagents' sessions, and the messages that hold a compaction's summary
  const inputs = new Map() // of the latest tool calls that have not ended
  const keep = (session, lines) => aside.has(session) || feed({ session, said: lines }, true)
  feed({ hook: "init" })
  let asked = 0
  let told = 0
  const left = () => {
    told = ++asked
    feed({ hook: "left" })
  }
  const opened = async (session) => {
    const number = ++asked
    const info = known.has(session) ? {} : (await context.client.session.get({ path: { id: session } })).data
    if (info.parentID) aside.add(session)
    if (aside.has(session) || number < told) return // a slow answer must not undo a later choice
    told = number
    feed({ hook: "opened", session, title: info.title })
    if (known.has(session)) return
    known.add(session)
    await recall(context.client, session)
  }
  followScreen(opened, left)
  return {
    event: async ({ event }) => {
      const { info, part } = event?.properties ?? {}
      if (event?.type === "session.created") known.add(info?.id)
      if (info?.role ? info.summary === true : info?.parentID) aside.add(info.id)
      const endOfText = part?.type === "text" && part.time?.end
      if (endOfText && isText(part) && !aside.has(part.messageID)) keep(part.sessionID, [said("assistant", part, part.time.end)])
      if (/^(permission|question)\.asked$/.test(event?.type)) ask(event, inputs.get(event.properties?.tool?.callID), context?.worktree)
      else if (endOfText || EVENTS.test(event?.type)) feed({ hook: "event", event })
    },
    "tool.execute.before": async (call, output) => {
      inputs.set(call?.callID, output?.args)
      if (inputs.size > 50) inputs.delete(inputs.keys().next().value)
    },
    "tool.execute.after": async (call) => void inputs.delete(call?.callID),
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

// opencode 2 rejects a file with no setup. It would run that in a server which all panes share, so it has a plugin of its own.
export default { id: "tmux-agent-state", server, setup() {} }
