//go:build unix

package switches

import (
	"os"
	"syscall"
	"unsafe"
)

// Attach maps the control file and obeys it. Without one, the program runs as
// the original does.
func Attach() {
	path := os.Getenv(ControlVariable)
	if path == "" {
		program, _ := os.Executable() // if it is unknown, there is no such file
		path = program + ControlSuffix
	}
	file, err := syscall.Open(path, syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer syscall.Close(file)
	size, _ := syscall.Seek(file, 0, 2) // if this fails, so does Mmap
	memory, err := syscall.Mmap(file, 0, int(size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		panic(err)
	}
	cpuTime = func() int64 {
		var used syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // the arguments are valid
		return used.Utime.Nano() + used.Stime.Nano()
	}
	start := unsafe.Pointer(&memory[0])
	sites := (uintptr(size) - unsafe.Sizeof(Header{})) / unsafe.Sizeof(Record{})
	obey((*Header)(start), unsafe.Slice((*Record)(unsafe.Add(start, unsafe.Sizeof(Header{}))), sites))
}
