package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"onoff/datasets"
)

// Options says how to measure.
type Options struct {
	Out      string // the subject's folder
	Replace  bool   // a subject that is already there
	Jobs     int    // 0 for one per core
	Progress io.Writer

	Strategies []string // names that no pool may have
}

// A measurement is a harness at work.
type measurement struct {
	*harness
	Options
	scratch               string
	correct, instrumented *version
	collector             collector // nil without coverage
	journal               *journal
}

// Measure makes the subject that a harness file describes, and returns a
// summary for the user. Called again after an interruption, it goes on from the
// tests that were finished.
func Measure(ctx context.Context, path string, options Options) (summary string, err error) {
	if err := prepareSystem(); err != nil {
		return "", err
	}
	options.Jobs = cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	m := &measurement{Options: options}
	if m.harness, err = load(path, options.Out); err != nil {
		return "", err
	}
	for _, p := range m.pools {
		if err := datasets.CheckPoolName(p.name, m.Strategies); err != nil {
			return "", m.file.Errorf("pools."+p.name, "%v", err)
		}
	}
	if err := datasets.CheckDestination(ctx, m.Out, m.writeOptions("")); err != nil {
		return "", err
	}
	metrics, err := m.staticMetrics()
	if err != nil {
		return "", err
	}
	fingerprint, err := m.fingerprint()
	if err != nil {
		return "", err
	}
	if m.journal, err = openJournal(m.Out, fingerprint); err != nil {
		return "", err
	}
	defer m.journal.close()
	if err := m.runAll(ctx); err != nil {
		return "", m.stopped(ctx, err)
	}
	return m.write(ctx, metrics)
}

// stopped says what became of the work done before an error.
func (m *measurement) stopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if len(m.journal.records) == 0 {
		m.journal.discard()
		return err
	}
	return fmt.Errorf("%w\n%d of %d tests are measured: run the same command to resume", err, len(m.journal.records), len(m.tests))
}

func (m *measurement) runAll(ctx context.Context) error {
	var pending []int
	for i := range m.tests {
		if _, done := m.journal.records[i]; !done {
			pending = append(pending, i)
		}
	}
	if m.journal.stale {
		fmt.Fprintln(m.Progress, "The harness or its files have changed since the interrupted measurement: starting again.")
	} else if done := len(m.journal.records); done > 0 {
		fmt.Fprintf(m.Progress, "Resuming: %d of %d tests are already measured.\n", done, len(m.tests))
	}
	scratch, err := os.MkdirTemp("", "onoff-measure-")
	if err != nil {
		return err
	}
	defer removeAll(scratch) //nolint:errcheck // the system clears its temporary folder
	// Compilers and programs report the real path.
	if scratch, err = filepath.Abs(scratch); err != nil {
		return err
	}
	if m.scratch, err = filepath.EvalSymlinks(scratch); err != nil {
		return err
	}
	if err := m.buildAll(ctx); err != nil {
		return err
	}
	return m.runTests(ctx, pending)
}

func (m *measurement) buildAll(ctx context.Context) (err error) {
	m.correct = &version{name: "the correct version", key: "build"}
	versions := []*version{m.correct}
	kind, covering := coverageKinds[m.Coverage]
	if covering {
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
	bar := newProgress(m.Progress, fmt.Sprintf("Building %d versions", len(versions)), len(versions))
	defer bar.close()
	// The correct version goes alone, so that a bad build is blamed on no fault.
	for _, batch := range [][]*version{versions[:1], versions[1:]} {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(m.Jobs)
		for _, v := range batch {
			group.Go(func() error {
				defer bar.add(1)
				if ctx.Err() != nil {
					return ctx.Err()
				}
				return m.build(ctx, v)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	if covering {
		m.collector, err = kind.open(ctx, m.harness, m.instrumented.dir)
	}
	return err
}

func (m *measurement) runTests(ctx context.Context, pending []int) error {
	runsPerTest := len(m.faults) + m.CorrectRuns
	if m.collector != nil {
		runsPerTest++
	}
	bar := newProgress(m.Progress, fmt.Sprintf("Running %d tests", len(pending)), len(pending)*runsPerTest)
	defer bar.close()
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for job := range min(m.Jobs, len(pending)) {
		group.Go(func() error {
			runs := 0
			w, err := m.newWorker(filepath.Join(m.scratch, fmt.Sprintf("worker%07d", job)), func() { runs++; bar.add(1) })
			if err != nil {
				return err
			}
			defer w.sandbox.watcher.close()
			for next := int(taken.Add(1)); next <= len(pending); next = int(taken.Add(1)) {
				runs = 0
				r, err := w.measure(ctx, pending[next-1])
				if err != nil {
					return err
				}
				if err := m.journal.add(r); err != nil {
					return err
				}
				bar.add(runsPerTest - runs)
			}
			return nil
		})
	}
	return group.Wait()
}
