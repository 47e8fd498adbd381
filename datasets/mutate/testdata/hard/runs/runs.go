// Package runs has mutants that hang, crash, exit and leave things behind.
package runs

import (
	"os"
	"runtime"
	"sync"
)

func Factorial(n int) int {
	if n == 0 {
		return 1
	}
	return n * Factorial(n-1)
}

func Pad(s []byte, n int) []byte {
	for len(s) < n {
		s = append(s, ' ')
	}
	return s
}

// Spin takes 65,535 turns if it counts the wrong way, and still ends.
func Spin(to uint16) uint16 {
	var n uint16
	for n != to {
		n++
	}
	return n
}

func Together(work func()) {
	var group sync.WaitGroup
	group.Add(1)
	go func() {
		defer group.Done()
		work()
	}()
	group.Wait()
}

func Quit(code int) {
	if code != 0 {
		os.Exit(code + 1)
	}
}

var calls int

func Calls() int {
	calls++
	return calls
}

func Line() int {
	_, _, line, _ := runtime.Caller(0)
	return line
}

func Tidy(name string, remove bool) {
	if remove {
		os.Remove(name)
	}
}
