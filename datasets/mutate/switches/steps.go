package switches

import (
	"bytes"
	"math"
	"os"
	"runtime"
	"runtime/metrics"
)

var (
	steps     int64
	nextCheck int64 = math.MaxInt64

	// Where the run is ended; 0 until it has passed Header.Steps.
	lastStep, lastByte int64
)

// Step counts a call, a goto or a turn of a loop. Goroutines may lose each
// other's counts, which only delays the limit.
func Step() {
	if steps++; steps > nextCheck {
		checkSteps()
	}
}

// checkSteps also counts the bytes allocated, since a loop that allocates is a
// hundred times as slow as one that does not. Neither count depends on the machine.
func checkSteps() {
	if probing {
		header.Steps++
		return
	}
	const between = 2000
	nextCheck = steps + between
	allocations := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocations)
	allocated := int64(allocations[0].Value.Uint64())
	if steps < lastStep && allocated < lastByte {
		return
	}
	// A loop that waits for another goroutine turns more often on a busy
	// machine. Only the limits of time may end it.
	if lastStep > 0 && !othersCanRun() {
		header.Overrun = 1
		os.Exit(1)
	}
	lastByte, lastStep = allocated+header.ExtraBytes, steps+header.ExtraSteps
}

// othersCanRun reports whether another goroutine could go on without this one.
func othersCanRun() bool {
	stacks := make([]byte, 1<<20)
	stacks = stacks[:runtime.Stack(stacks, true)]
	for _, stack := range bytes.Split(stacks, []byte("\n\n"))[1:] {
		if bytes.Contains(stack, []byte("created by testing.runExample")) {
			continue // it only collects what an example prints
		}
		_, state, _ := bytes.Cut(stack, []byte("["))
		for _, live := range []string{"runn", "sleep", "syscall", "IO wait", "preempted", "GC "} {
			if bytes.HasPrefix(state, []byte(live)) {
				return true
			}
		}
	}
	return false
}
