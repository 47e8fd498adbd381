// Package measure makes a subject by building a program's correct and faulty
// versions and running every test on each.
//
// A harness file, which docs/measuring.md describes, says how. [Measure] then:
//
//  1. builds the correct version, and one that counts coverage;
//  2. checks on the first test that coverage can be read;
//  3. builds each faulty version in its own copy of the source;
//  4. runs each test on every version, repeats each difference until it is sure,
//     and records the test in a journal;
//  5. writes the subject from the journal.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"onoff/datasets"
	"onoff/internal/journal"
	"onoff/internal/progress"
	"onoff/internal/publish"
)

const journalName = ".measuring"

// Options says how to measure.
type Options struct {
	Out      string    // the subject's folder
	Replace  bool      // a subject that is already there
	Jobs     int       // 0 for one per core
	Progress io.Writer // may be nil

	Strategies []string // names that no pool may have
}

// A measurement is a harness at work.
type measurement struct {
	builder
	Options
	scratch               string
	correct, instrumented *version
	collector             collector // nil without coverage
	journal               *journal.Journal[record]
}

// Measure makes the subject that a harness file describes. Called again after an
// interruption, it goes on from the tests that were finished.
func Measure(ctx context.Context, path string, options Options) (*Result, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("measuring needs a Unix shell and process groups: on Windows, run it under WSL")
	}
	options.Jobs, options.Progress = cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)), cmp.Or(options.Progress, io.Discard)
	h, err := load(path, options.Out)
	if err != nil {
		return nil, err
	}
	m := &measurement{builder: builder{harness: h}, Options: options}
	for _, p := range m.pools {
		if err := datasets.CheckPoolName(p.name, m.Strategies); err != nil {
			return nil, m.file.Errorf("pools."+p.name, "%v", err)
		}
	}
	if err := datasets.CheckDestination(ctx, m.Out, m.writeOptions("")); err != nil {
		return nil, err
	}
	metrics, err := m.staticMetrics()
	if err != nil {
		return nil, err
	}
	fingerprint, err := m.fingerprint()
	if err != nil {
		return nil, err
	}
	if m.journal, err = journal.Open[record](m.Out, journalName, fingerprint); err != nil {
		return nil, err
	}
	defer m.journal.Close()
	if err := m.runAll(ctx); err != nil {
		return nil, m.stopped(ctx, err)
	}
	return m.write(ctx, metrics)
}

// stopped says what became of the work done before an error.
func (m *measurement) stopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if m.journal.Len() == 0 {
		m.journal.Discard()
		return err
	}
	return fmt.Errorf("%w\n%d of %d tests are measured: run the same command to resume", err, m.journal.Len(), len(m.tests))
}

func (m *measurement) runAll(ctx context.Context) error {
	if m.journal.Stale {
		fmt.Fprintln(m.Progress, "The harness or its files have changed since the interrupted measurement: starting again.")
	} else if done := m.journal.Len(); done > 0 {
		fmt.Fprintf(m.Progress, "Resuming: %d of %d tests are already measured.\n", done, len(m.tests))
	}
	scratch, remove, err := publish.Scratch("measure")
	if err != nil {
		return err
	}
	defer remove()
	m.scratch = scratch
	if err := m.buildAll(ctx); err != nil {
		return err
	}
	return m.runTests(ctx)
}

func (m *measurement) buildAll(ctx context.Context) error {
	m.correct = &version{name: "the correct version", key: "build"}
	versions := []*version{m.correct}
	if kind, covering := coverageKinds[m.Coverage]; covering {
		m.instrumented = &version{name: "the version for coverage", key: "build", flags: kind.flags}
		versions = append(versions, m.instrumented)
	}
	for i := range m.faults {
		versions = append(versions, &m.faults[i])
	}
	for i, v := range versions {
		// Paths of one length give all versions the same layout of the stack.
		v.dir = filepath.Join(m.scratch, fmt.Sprintf("version%07d", i))
	}
	bar := progress.Start(m.Progress, fmt.Sprintf("Building %d versions", len(versions)), len(versions))
	defer bar.Close()
	// The faults come last, so that a bad build is blamed on none, and is found early.
	if err := m.buildCorrect(ctx, m.correct); err != nil {
		return err
	}
	bar.Add(1)
	if m.instrumented != nil {
		if err := m.setUpCoverage(ctx); err != nil {
			return err
		}
		bar.Add(1)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(m.Jobs)
	for i := range m.faults {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			defer bar.Add(1)
			v := &m.faults[i]
			err := m.build(ctx, v)
			v.builtAsCorrect = err == nil && v.flags != "" && m.builtAlike(v, m.correct)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	bar.Finish()
	return nil
}

// setUpCoverage builds the version for coverage, and tries it on the first test.
// One test may rightly leave no coverage, as by crashing, so a few more from all
// over the list are then tried.
func (m *measurement) setUpCoverage(ctx context.Context) (err error) {
	const mostTried = 5
	if err := m.build(ctx, m.instrumented); err != nil {
		return err
	}
	if m.collector, err = coverageKinds[m.Coverage].open(ctx, m.harness, m.instrumented.dir); err != nil {
		return err
	}
	w, err := m.newWorker(m.Jobs)
	if err != nil {
		return err
	}
	defer w.sandbox.Close()
	var tried []string
	for part := range slices.Chunk(m.tests, (len(m.tests)+mostTried-1)/mostTried) {
		first, reason, err := w.firstRun(ctx, part[0])
		if err != nil {
			return err
		}
		if reason != "" {
			continue
		}
		if covered, _, err := w.cover(ctx, part[0], first); len(covered) > 0 || err != nil {
			return err
		}
		if crashed := first.Status > 128; !crashed {
			tried = append(tried, part[0].id())
		}
	}
	if len(tried) == 0 {
		return nil // nothing is known yet
	}
	return m.noCoverage("that was tried (" + firstFew(tried) + ")")
}

func (m *measurement) noCoverage(which string) error {
	return m.file.Errorf("build", `no test %s left any coverage: check that the tests run the program built with $FLAGS, or set coverage = "none"`, which)
}

func (m *measurement) runTests(ctx context.Context) error {
	var pending []int
	for i := range m.tests {
		if !m.journal.Has(i) {
			pending = append(pending, i)
		}
	}
	bar := progress.Start(m.Progress, fmt.Sprintf("Running %d tests", len(pending)), len(pending))
	defer bar.Close()
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for job := range min(m.Jobs, len(pending)) {
		group.Go(func() error {
			w, err := m.newWorker(job)
			if err != nil {
				return err
			}
			defer w.sandbox.Close()
			for next := int(taken.Add(1)); next <= len(pending); next = int(taken.Add(1)) {
				index := pending[next-1]
				r, err := w.measure(ctx, m.tests[index])
				if err != nil {
					return err
				}
				if err := m.journal.Add(index, r); err != nil {
					return err
				}
				bar.Add(1)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	bar.Finish()
	return nil
}
