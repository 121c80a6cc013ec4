// Command agent-hook-pi reads the events that our pi extension feeds it.
package main

import "tmux-agent-state/adapters"

func main() { adapters.RunHook("pi") }
