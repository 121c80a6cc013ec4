// pi neither asks permission nor puts questions by itself; its users add extensions like this one.
export default function (pi) {
  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    if (toolName !== "bash") return
    const allowed = await ctx.ui.confirm("Allow this command?", input.command)
    if (!allowed) return { block: true, reason: "The user said no" }
  })
  pi.registerTool({
    name: "question",
    label: "Question",
    description: "Ask the user to choose",
    parameters: { type: "object", properties: { question: { type: "string" }, options: { type: "array" } } },
    async execute(_id, { question, options }, _signal, _onUpdate, ctx) {
      const choice = await ctx.ui.select(question, options.map(({ label }) => label))
      return { content: [{ type: "text", text: choice ?? "No choice" }], details: {} }
    },
  })
}
