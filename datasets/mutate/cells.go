package mutate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"onoff/datasets/mutate/schema"
	"onoff/datasets/mutate/switches"
	"onoff/internal/process"
)

// A mutant's run may use so many times what the original's did, and the spare
// amount. Options.Slack multiplies each sum.
const (
	// A run that has passed its free steps is held to the limits of a loop.
	freeFactor, spareFreeSteps = 2, 100_000
	// A loop that copies an ever longer string would take seconds to get that far.
	spareEarlySteps, spareEarlyBytes = 10_000, 256 << 20
	// With freeFactor, for a test that has failed but goes on. Until then it may clean up.
	spareFailedCPU = 20 * time.Millisecond

	factor                               = 10
	spareSteps, spareBytes, spareLoopCPU = 10_000_000, 32 << 20, 500 * time.Millisecond
	spareTime                            = 3 * time.Second // of CPU time and of idle time, for any run
)

// stacks are sizes of the stack. A mutant has the next after the first within
// which its test passes, since Go's own limit, the last, takes seconds to fill.
var stacks = []int64{1 << 20, 16 << 20, 256 << 20, 1e9}

// buildTime is about the CPU time that one test binary with one mutant takes to build.
const buildTime = time.Second

// checkEvery is the number of a test's kills for each further run without a mutant.
const checkEvery = 8

// An outcome is one mutant's column of the matrix.
type outcome struct {
	Killers []int32 // tests
	Runs    int
	Stopped map[process.Limit]int `json:",omitempty"` // the kills that a limit decided
	Alone   bool                  `json:",omitempty"` // it had a build of its own
	Invalid bool                  `json:",omitempty"` // which failed
	Flaky   []int32               `json:",omitempty"` // tests that failed without it
}

// judge runs a mutant on the tests whose values it changes.
func (w *worker) judge(ctx context.Context, m *schema.Mutant, tests []int32) (o outcome, err error) {
	dir := filepath.Join(w.dir, "alone")
	var alone build
	packages, all := w.toBuildAlone(m, tests)
	if o.Alone = len(packages) > 0; o.Alone {
		defer os.RemoveAll(dir)
		alone, err = w.module.buildAlone(ctx, dir, m, packages)
		// An error with no line is the machine's, such as a full disk.
		if failure, ok := errors.AsType[*buildError](err); ok && compilerError.MatchString(failure.output) {
			return outcome{Invalid: true}, nil
		} else if err != nil {
			return o, err
		}
	}
	o.Stopped = map[process.Limit]int{}
	for _, i := range tests {
		t, b := w.tests[i], &w.baselines[i]
		run := func() (process.Result, error) { return w.runMutant(ctx, t, b, m.Header()) }
		if all || b.Alone {
			run = func() (process.Result, error) { return w.runAlone(ctx, t, b, m, alone) }
		}
		result, err := run()
		// A test may have a deadline of its own, which a busy machine can make it miss.
		if err == nil && result.Status != 0 && result.Wall > result.CPU+b.Original.Idle+process.SampleInterval {
			result, err = run()
		}
		if err != nil {
			return o, err
		}
		if o.Runs++; result.Succeeded() {
			continue
		}
		o.Killers = append(o.Killers, i)
		if result.Exceeded != "" {
			o.Stopped[result.Exceeded]++
		}
		if w.kills[i].Add(1)%checkEvery == 0 {
			if result, err = w.run(ctx, t, w.original[t.pkg], w.env, w.limits); err != nil {
				return o, err
			} else if !result.Succeeded() {
				o.Flaky = append(o.Flaky, i)
			}
		}
	}
	return o, nil
}

// toBuildAlone returns the packages whose tests need the mutant without switches,
// and whether all tests run that way. They do if the mutant has no switch, or if
// the switches slow the tests by more than a build takes.
func (w *worker) toBuildAlone(m *schema.Mutant, tests []int32) (packages []*testPackage, all bool) {
	var needed []*testPackage
	var lost time.Duration
	for _, i := range tests {
		b := &w.baselines[i]
		if packages = append(packages, w.tests[i].pkg); b.Alone {
			needed = append(needed, w.tests[i].pkg)
		} else {
			lost += b.Switched.CPU - b.Original.CPU
		}
	}
	packages = slices.Compact(packages)
	if !m.Switched() || lost > buildTime*time.Duration(len(packages)) {
		return packages, true
	}
	return slices.Compact(needed), false
}

func (w *worker) runMutant(ctx context.Context, t test, b *baseline, header switches.Header) (process.Result, error) {
	if b.Probed {
		header.FreeSteps = w.allowed(freeFactor*b.Work.Steps + spareFreeSteps)
		header.Parent, header.FailedCPU = int64(os.Getpid()), int64(freeFactor*b.Switched.CPU+spareFailedCPU)
		header.Early = switches.Work{
			Steps: w.allowed(freeFactor*b.Work.Steps + spareEarlySteps),
			Bytes: w.allowed(factor*b.Work.Bytes + spareEarlyBytes),
		}
		header.Limit = switches.Work{
			Steps: w.allowed(factor*b.Work.Steps + spareSteps),
			Bytes: w.allowed(factor*b.Work.Bytes + spareBytes),
			CPU:   w.allowed(int64(factor*b.Switched.CPU + spareLoopCPU)),
		}
	}
	header.MaxStack = min(w.allowed(b.MaxStack), slices.Max(stacks))
	return w.runSwitched(ctx, t, &header, w.limitsAfter(b.Switched))
}

// runAlone also puts the mutant in the test's copy of the module, for a test that reads or builds the source.
func (w *worker) runAlone(ctx context.Context, t test, b *baseline, m *schema.Mutant, alone build) (process.Result, error) {
	if err := os.WriteFile(filepath.Join(w.sandbox.Dir, m.File.Name), m.File.Mutate(m), 0o600); err != nil {
		return process.Result{}, err
	}
	return w.run(ctx, t, alone[t.pkg], w.env, w.limitsAfter(b.Original))
}

// limitsAfter returns the limits on a mutant, given what the original used.
func (w *worker) limitsAfter(original usage) process.Limits {
	limits := w.limits
	limits.CPU = time.Duration(w.allowed(int64(factor*original.CPU + spareTime)))
	limits.Idle = time.Duration(w.allowed(int64(factor*original.Idle + spareTime)))
	return limits
}

func (o *Options) allowed(limit int64) int64 { return int64(min(o.Slack*float64(limit), 1e18)) }
