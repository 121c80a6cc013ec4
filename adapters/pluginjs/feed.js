// Installed by tmux-agent-state, which replaces this file on an upgrade and removes it on uninstall.
// It hands the agent's events, in order, to a program that keeps the tmux tab's dot true.
import { spawn } from "node:child_process"

// The state outlives a reload of this file, so that there is one adapter for the life of the agent.
/** @type {{ adapter?: import("node:child_process").ChildProcess, recent: string[], session?: string, listener?: Function }} */
const state = (globalThis.tmuxAgentState ??= { recent: [] })

/** Starts the adapter. One that takes the place of another is told the recent events again, marked so that no turn counts twice. */
function start() {
  const adapter = (state.adapter = spawn(HOOK_PATH, [], { stdio: ["pipe", "ignore", "ignore"], detached: true }))
  const started = Date.now()
  const ended = () => void (state.adapter === adapter && (state.adapter = undefined))
  adapter.on("error", ended)
  adapter.on("exit", (_code, signal) => {
    ended()
    if (signal && Date.now() - started > 200) feed()
  })
  adapter.unref()
  adapter.stdin.on("error", () => {})
  adapter.stdin.unref?.()
  adapter.stdin.write(`{"replay":true}\n${state.recent.join("")}{"replay":false}\n`)
}

/** Tells whether an event fits a line of the adapter's, which is at most 1 MiB, without being shortened. */
const fits = (event) => Buffer.byteLength(JSON.stringify(event)) < (1 << 20) - 1

/**
 * @param {object} [event]
 * @param {boolean} [whole] Long texts are not shortened.
 */
function feed(event, whole) {
  try {
    if (!process.env.TMUX) return
    const short = (_key, value) => (typeof value === "string" && value.length > 2000 ? value.slice(0, 1000) + value.slice(-1000) : value)
    const line = event ? JSON.stringify(event, whole ? undefined : short) + "\n" : ""
    state.recent = [...state.recent.slice(-200), line]
    if (!state.adapter) start()
    else if (!(state.adapter.stdin.writableLength > 16 << 20)) state.adapter.stdin.write(line)
  } catch {}
}

