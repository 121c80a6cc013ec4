package program

import "syscall"

// ownGroup lets a program be stopped with its children. It also dies with us, since nobody else would stop it.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
