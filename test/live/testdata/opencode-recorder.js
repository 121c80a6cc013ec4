// Keeps what opencode tells a plugin, one file each, named in order.
import { writeFileSync } from "node:fs"

const NOISE = ["message.part.delta", "plugin.added"]
const HOOKS = ["chat.message", "permission.ask", "command.execute.before", "tool.execute.before", "tool.execute.after"]
const { HOME, TMUX_PANE } = process.env
let count = 1e6

async function keep(payload) {
  writeFileSync(`${HOME}/../hooks/${process.pid}.${count++}`, JSON.stringify({ tmux_pane: TMUX_PANE, payload }))
}

export const Recorder = async ({ directory, worktree }) => {
  keep({ hook: "init", directory, worktree, pid: process.pid, TMUX_PANE })
  return {
    ...Object.fromEntries(HOOKS.map((hook) => [hook, (input, output) => keep({ hook, input, output })])),
    "chat.params": ({ sessionID, agent, model: { id, providerID, name, limit } }) =>
      keep({ hook: "chat.params", input: { sessionID, agent, model: { id, providerID, name, limit } } }),
    event: async ({ event }) => {
      if (!NOISE.includes(event.type)) keep({ hook: "event", event })
    },
    dispose: () => keep({ hook: "dispose" }),
  }
}
