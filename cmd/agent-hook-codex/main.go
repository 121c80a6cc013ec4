// Command agent-hook-codex is Codex's hook.
package main

import "tmux-agent-state/adapters"

func main() { adapters.RunHook("codex") }
