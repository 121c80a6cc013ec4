// Command agent-hook-opencode reads the events that our opencode plugin feeds it.
package main

import "tmux-agent-state/adapters"

func main() { adapters.RunHook("opencode") }
