// Command agent-hook-gemini is Gemini CLI's hook.
package main

import "tmux-agent-state/adapters"

func main() { adapters.RunHook("gemini") }
