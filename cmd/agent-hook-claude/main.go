// Command agent-hook-claude is Claude Code's hook.
package main

import "tmux-agent-state/adapters"

func main() { adapters.RunHook("claude") }
