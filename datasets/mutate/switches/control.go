// Package switches is the code that an instrumented program calls. It is copied
// into the module under test, so it imports only the standard library and keeps
// to the language of Go 1.18.
//
// A site is a numbered expression or statement that has mutants. The source
//
//	if n < 10 {
//
// may become
//
//	if switches.Test(4, switches.Evaluates(4) && (switches.IsLess(5, n, 10))) {
//
// A control file says what the process does. It holds a [Header], then a
// [Record] for each site. A process either runs one mutant, or probes: it runs
// the original, and records at each site which mutants would have computed
// another value. The file is mapped into memory, so that nothing is lost when
// the process crashes, and so that the processes that it starts share it.
package switches

import "runtime/debug"

// A process finds its control file by this variable, or else under its own name
// with this suffix, since a test may start itself with an empty environment.
const (
	ControlVariable = "ONOFF_SWITCHES"
	ControlSuffix   = ".switches"
)

// Values of Header.Site that name no site.
const (
	Original = -1
	Probe    = -2
)

// A Header starts the control file.
type Header struct {
	Site     int64 // the mutant's site, Original or Probe
	Change   int64 // the mutant's Change
	MaxStack int64 // in bytes; 0 for Go's own limit

	// After FreeSteps, unless that is 0, a process that passes any part of Limit
	// sets Overrun to 1 and exits. So does one that passes both the steps and the bytes of Early.
	FreeSteps    int64
	Limit, Early Work
	Overrun      int64

	// A child of the process Parent whose test has failed exits after FailedCPU nanoseconds.
	Parent, FailedCPU int64

	Used Work // set by a probe, but for the CPU time
}

// Work is what a process has done. A loop that allocates or prints is a hundred
// times as slow as one that only computes, so steps alone would end it late.
type Work struct {
	Steps int64
	Bytes int64 // allocated
	CPU   int64 // nanoseconds
}

// MaxChanges is the most mutants that one site can have.
const MaxChanges = 7

// A Record holds a site's mutants, and what a probe saw there.
type Record struct {
	Unfinished int32 // evaluations of a condition that began and did not end
	Reached    bool
	Changes    [MaxChanges]Change // then zeros
	Differs    [MaxChanges]bool   // for each change: it would have computed another value
	_          byte
}

var (
	header  *Header
	records []Record
	probing bool
	change  Change

	// The sites from first to first+count-1 do more than the original code.
	first, count uint
	running      uint // the running mutant's site, or 0
	swapped      = -1 // the site whose && or || is exchanged
)

func watched(site uint) bool { return site-first < count }

// Elsewhere reports whether a mutant is running at none of the sites from least to
// most. Without a mutant it is false, so that a baseline tries the switches.
func Elsewhere(least, most uint) bool { return running-least > most-least && running != 0 }

// obey makes the process do what a control file says.
func obey(h *Header, r []Record) {
	header, records = h, r
	switch {
	case h.Site == Probe:
		allocated() // its first call allocates
		probing, count, nextCheck = true, uint(len(r)), 0
	case h.Site >= 0:
		running, first, count, change = uint(h.Site), uint(h.Site), 1, Change(h.Change)
		if change == ToAnd || change == ToOr {
			swapped = int(h.Site)
		}
	}
	if h.FreeSteps > 0 {
		nextCheck = checkInterval
	}
	if h.MaxStack > 0 {
		debug.SetMaxStack(int(h.MaxStack))
	}
}
