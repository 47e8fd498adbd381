//go:build unix && !linux

package measure

import "syscall"

func pipe(ends []int) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	err := syscall.Pipe(ends)
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return err
}

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// limitFiles does nothing: only Linux can limit another process.
func limitFiles(int, int) {}
