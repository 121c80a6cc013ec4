package proc

import (
	"syscall"
	"unsafe"
)

// PROC_INFO_CALL_PIDINFO and PROC_PIDTASKINFO, from <sys/proc_info.h>.
const (
	callPIDInfo    = 2
	flavorTaskInfo = 4
)

// resident returns the bytes that a process has in memory, or 0. No sysctl tells them.
func resident(pid int) int64 {
	var info taskInfo
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, callPIDInfo, uintptr(pid), flavorTaskInfo, 0,
		uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 {
		return 0
	}
	return info.resident()
}
