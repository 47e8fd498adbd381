package measure

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func pipe(ends []int) error { return syscall.Pipe2(ends, syscall.O_CLOEXEC) }

// ownGroup also has a hung test die with us, should we be killed.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// limitFiles keeps a runaway test from filling the disk.
func limitFiles(pid, bytes int) {
	// This fails only if the process has ended or already has a lower limit.
	_ = unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(bytes), Max: uint64(bytes)}, nil)
}
