package program

import "syscall"

// ownGroup lets a program be stopped with its children.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
