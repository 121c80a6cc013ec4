// Command agent-alert tells the person of changes that they cannot see.
package main

func main() {}
