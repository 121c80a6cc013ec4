// This part is for opencode 2, which runs it in each pane's own process. The screen's store tells what is open, which holds
// after a lost connection too. Events tell how a turn has ended.
const EVENTS = /^session\.(inbox\.(enqueued|delivered)|execution\.|text\.ended|step\.|renamed)/

/** Returns the transcript's lines for one message. */
function linesOf({ id, type, text, content, time }) {
  if (type === "user") return [said("user", { id, text }, time.created)]
  const ended = type === "assistant" && (time.streamed ?? time.completed)
  const texts = ended ? content.filter((part) => part.type === "text" && part.text) : []
  return texts.map((part, i) => said("assistant", { id: `${id}.${i}`, text: part.text }, ended))
}

/** Passes on a session's first prompt, and what it has said before. The store has only the latest of that. */
async function recall(client, sessionID) {
  const first = await client.message.list({ sessionID, type: "user", order: "asc", limit: 1 })
  feed({ hook: "chat.message", input: { sessionID }, output: { parts: [{ text: first.data[0]?.text }] } })
  const messages = []
  for (let page = { order: "desc" }; page && messages.length < 5000; ) {
    const { data, cursor } = await client.message.list({ sessionID, limit: 200, ...page })
    messages.push(...data)
    page = data.length > 0 && cursor.next && { cursor: cursor.next }
  }
  if (messages.length > 0) feedLatest(sessionID, messages.reverse().flatMap(linesOf), true)
}

/** Passes on a permission or a form with the input of its tool call. Of one that is too large, only the start goes. */
function ask(type, data, input) {
  const line = { hook: "event", event: { type, data }, input: data.metadata?.files ? undefined : input, whole: true }
  if (fits(line)) return feed(line, true)
  const { id, sessionID, action, resources, form } = data
  const start = { id, sessionID, action, resources: resources?.slice(0, 1), form: form && { ...form, fields: form.fields.slice(0, 1) } }
  feed({ hook: "event", event: { type, data: start } })
}

function setup(context) {
  if (!process.env.TMUX) return
  const { session, location } = context.data
  const here = () => context.location ?? location.default()
  const tell = (type, data) => feed({ hook: "event", event: { type, data } })
  const shown = new Set() // the sessions that this pane has shown. Its tabs are no guide, since all panes share them
  const kept = new Set() // the lines that the transcript has
  let closers = new Map() // for each turn and dialog that was told, how to tell its end
  let toldRoute
  let toldAdapter
  let retell = false

  const followRoute = () => {
    const { type, sessionID: id } = context.ui.router.current()
    const sessionID = id?.startsWith("ses") ? session.root(id) : undefined
    const line = { hook: "route", route: { type, sessionID }, title: sessionID && session.get(sessionID)?.title }
    const newAdapter = state.adapter && state.adapter !== toldAdapter
    if (type === "plugin" || (JSON.stringify(line) === toldRoute && !newAdapter)) return
    feed(line)
    toldRoute = JSON.stringify(line)
    toldAdapter = state.adapter
    retell = true
    if (!sessionID || shown.has(sessionID)) return
    shown.add(sessionID)
    recall(context.client, sessionID).catch(() => {})
  }

  const inputOf = ({ sessionID, source }) =>
    session.message.get(sessionID, source?.messageID)?.content?.find((part) => part.id === source.id)?.state?.input

  const followOpen = () => {
    const now = new Map()
    const open = (id, opened, closed) => {
      if (retell || !closers.has(id)) opened()
      now.set(id, closed)
    }
    const openForms = (forms = []) => {
      for (const form of forms) open(form.id, () => ask("form.created", { form }), () => tell("form.replied", { id: form.id }))
    }
    for (const root of shown) {
      for (const sessionID of new Set([root, ...session.family(root)])) {
        const turn = { sessionID, parentID: sessionID === root ? undefined : root }
        if (session.status(sessionID) === "running") {
          open(sessionID, () => tell("session.execution.started", turn), () => tell("session.execution.interrupted", turn))
        }
        for (const asked of session.permission.list(sessionID) ?? []) {
          const opened = () => ask("permission.asked", { ...asked, parentID: turn.parentID }, inputOf(asked))
          open(asked.id, opened, () => tell("permission.replied", { requestID: asked.id }))
        }
        openForms(session.form.list(sessionID))
      }
    }
    openForms(session.form.list("global", here()))
    for (const [id, closed] of closers) if (!now.has(id)) closed()
    closers = now
    retell = false
  }

  const keep = (sessionID) => {
    const queued = new Set(session.pending.list(sessionID).map(({ id }) => id))
    const messages = session.message.list(sessionID).filter(({ id }) => !queued.has(id) && !kept.has(id))
    const lines = messages.flatMap((message) => {
      const some = linesOf(message)
      if (some.length > 0) kept.add(message.id)
      return some
    })
    if (lines.length > 0) feedLatest(sessionID, lines)
  }

  const pass = ({ type, created, data }) => {
    if (!shown.has(data.sessionID)) return
    keep(data.sessionID)
    if (type === "session.step.started") {
      const { id, providerID } = data.model
      const limit = location.model.list(here())?.find((model) => model.id === id && model.providerID === providerID)?.limit
      feed({ hook: "chat.params", input: { model: { id, limit } } })
    }
    const { sessionID, item, text, title, model, tokens, error } = data
    const prompt = item && { type: item.type, payload: { text: item.payload?.text } }
    const told = { sessionID, item: prompt, text, title, model, tokens, error: error && { ...error, response: undefined } }
    feed({ hook: "event", event: { type, created, data: told } })
  }

  const look = (event) => {
    for (const step of [followRoute, () => event && pass(event), followOpen]) {
      try {
        step()
      } catch {}
    }
  }
  const stop = context.data.listen(({ details: event }) => {
    if (EVENTS.test(event.type)) look(event)
    else if (/^(permission|form)\./.test(event.type)) look()
  })
  const timer = setInterval(look, 200) // no event tells of another route
  timer.unref?.()
  look()
  return () => {
    stop()
    clearInterval(timer)
  }
}

export default { id: "tmux-agent-state.tui", setup }
