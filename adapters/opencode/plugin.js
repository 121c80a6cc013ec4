const EVENTS = /^(session\.(status|idle|error|created|updated|deleted)|message\.updated|permission\.|question\.)/

export const TmuxAgentState = async () => {
  feed({ hook: "init" })
  return {
    event: async ({ event }) => {
      const endOfText = event?.properties?.part?.type === "text" && event.properties.part.time?.end
      if (endOfText || EVENTS.test(event?.type)) feed({ hook: "event", event })
    },
    "chat.message": async (input, output) => {
      const text = output?.parts?.find?.((part) => part?.type === "text" && !part.synthetic)?.text
      feed({ hook: "chat.message", input: { sessionID: input?.sessionID }, output: { parts: [{ text }] } })
    },
    "chat.params": async (input) => feed({ hook: "chat.params", input: { model: { id: input?.model?.id, limit: input?.model?.limit } } }),
  }
}
