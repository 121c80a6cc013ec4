package proc

import "os"

// macOS has no namespaces: its sandboxes share our pids and our files.

// Self returns our pid.
func Self() int { return os.Getpid() }

// CutOff reports whether we run in a sandbox that a tmux server is outside of.
func CutOff(_ int, _ string) bool { return false }

func nestedPIDs(pid int) []int { return []int{pid} }

func namespace(int, string) string { return "" }

func root(int) string { return "" }

func readsTerminal(int) bool { return false }
