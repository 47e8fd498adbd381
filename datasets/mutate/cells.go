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

// A mutant's run may take so many times the steps or the time of the original's,
// and the spare amount. After those steps it has the extra ones, unless it
// allocates the extra bytes first. Options.Slack multiplies each limit.
const (
	stepFactor, spareSteps = 20, 100_000
	extraSteps, extraBytes = 10_000_000, 32 << 20
	timeFactor, spareTime  = 10, 3 * time.Second
)

// Go ends endless recursion at a stack of 1 GB, which takes seconds to fill. A
// test that passes within probeStack has mutantStack for its mutants.
const probeStack, mutantStack = 4 << 20, 64 << 20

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
	if b.Steps >= 0 {
		header.Steps = int64(w.Slack * float64(stepFactor*b.Steps+spareSteps))
		header.ExtraSteps, header.ExtraBytes = int64(w.Slack*extraSteps), int64(w.Slack*extraBytes)
	}
	if !b.DeepStack {
		header.MaxStack = int64(min(w.Slack*mutantStack, 1e9))
	}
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
	allowed := func(used time.Duration) time.Duration {
		return time.Duration(w.Slack * float64(timeFactor*used+spareTime))
	}
	limits := w.limits
	limits.CPU, limits.Idle = allowed(original.CPU), allowed(original.Idle)
	return limits
}
