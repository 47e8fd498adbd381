// Package mutate makes a subject from a Go module: its tests against its
// mutants, with each test's coverage and run time. docs/mutate.md is the manual.
//
//	report, err := mutate.Run(ctx, "path/to/module", mutate.Options{Out: "subject"})
//	fmt.Print(report.Summary())
//
// A cell of the matrix is what building that mutant alone and running that test
// alone would give. Every cell that is run has a process of its own. The speed
// comes from what is not done:
//
//   - The tests are built three times, not once for each mutant: as they are, for
//     coverage, and with every mutant behind a switch (package schema).
//   - Each test's baseline probes the switches (package switches). A mutant that
//     changes none of the test's values cannot change its outcome, and is not run.
//   - An endless loop is ended by a count of steps, and a deadlock by Go itself.
//
// Where a switch could change an outcome, the mutant is built alone after all.
package mutate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"onoff/datasets"
	"onoff/datasets/mutate/schema"
	"onoff/datasets/mutate/switches"
	"onoff/internal/input"
	"onoff/internal/journal"
	"onoff/internal/process"
	"onoff/internal/progress"
	"onoff/internal/publish"
	"onoff/internal/sandbox"
)

// Options says what to mutate and where to write. Only Out is needed.
type Options struct {
	Out      string    `json:"-"` // the subject's folder
	Replace  bool      `json:"-"` // a subject that is already there
	Jobs     int       `json:"-"` // 0 for one per core
	Progress io.Writer `json:"-"`

	Packages  []string // patterns of the go command; by default all
	Operators []string // of schema.Operators; by default all
	Tags      string   // build tags, with commas
	Skip      string   // a regular expression for the ids of tests to leave out
	Sample    int      // the number of mutants to draw; 0 for all
	Seed      int64    // of the sample

	Runs      int           // of each test on the original
	CPUTime   bool          // a test's seconds are CPU time, and not those of the clock
	Timeout   time.Duration // for one of those, in CPU time and in idle time
	MaxMemory int64         // bytes, for any run
	MaxOutput int64         // bytes, for any run
	Slack     float64       // multiplies a mutant's limits of steps, time and stack
}

// Defaults holds the values that stand for zeros in Options.
var Defaults = Options{
	Packages: []string{"./..."}, Operators: schema.Operators,
	Runs: 3, Timeout: time.Minute, MaxMemory: process.Default.Memory, MaxOutput: process.Default.Output, Slack: 1,
}

func (o *Options) complete() error {
	if len(o.Packages) == 0 {
		o.Packages = Defaults.Packages
	}
	chosen := slices.Clone(o.Operators)
	for i, name := range chosen {
		if chosen[i] = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(schema.Operators, chosen[i]) {
			return input.Errorf("", 0, "no operator is named %q: choose from %s", name, strings.Join(schema.Operators, ", "))
		}
	}
	o.Operators = slices.DeleteFunc(slices.Clone(schema.Operators), func(name string) bool { return len(chosen) > 0 && !slices.Contains(chosen, name) })
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	o.Jobs, o.Runs, o.Slack = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)), cmp.Or(o.Runs, Defaults.Runs), cmp.Or(o.Slack, Defaults.Slack)
	o.Timeout, o.MaxMemory, o.MaxOutput = cmp.Or(o.Timeout, Defaults.Timeout), cmp.Or(o.MaxMemory, Defaults.MaxMemory), cmp.Or(o.MaxOutput, Defaults.MaxOutput)
	return nil
}

// A measurement is a module being measured.
type measurement struct {
	Options
	limits  process.Limits // on the original
	scratch string
	journal *journal.Journal[step]

	module   *module
	snapshot *sandbox.Tree // of the module's copy
	digest   string        // of the module's files
	sources  *sources
	found    int              // the number of mutants before sampling
	mutants  []*schema.Mutant // the chosen ones
	tests    []test

	original, covered, switched build
	switchedFiles               map[string]string // where each instrumented file is
	records                     []switches.Record

	baselines []baseline     // by test
	kills     []atomic.Int32 // by test, so far
	outcomes  []outcome      // by mutant
}

// A step is a record of the journal. Those of the tests come first, then those of the mutants.
type step struct {
	Baseline baseline `json:",omitzero"`
	Outcome  outcome  `json:",omitzero"`
}

// Run makes a subject from the Go module in dir, which it does not change.
// Called again after an interruption, it goes on from the mutants that were finished.
func Run(ctx context.Context, dir string, options Options) (*Report, error) {
	if runtime.GOOS == "windows" {
		return nil, input.Errorf("", 0, "mutating needs Linux, macOS or WSL")
	}
	if err := options.complete(); err != nil {
		return nil, err
	}
	m := &measurement{Options: options}
	m.limits = process.Limits{CPU: m.Timeout, Idle: m.Timeout, Memory: m.MaxMemory, Output: m.MaxOutput}
	tree, err := listModule(dir, m.Out)
	if err != nil {
		return nil, err
	}
	if err := datasets.CheckDestination(ctx, m.Out, m.writeOptions(&Report{})); err != nil {
		return nil, err
	}
	scratch, remove, err := publish.Scratch("mutate")
	if err != nil {
		return nil, err
	}
	defer remove()
	m.scratch = scratch
	if err := m.prepare(ctx, dir, tree); err != nil {
		return nil, m.stopped(ctx, err)
	}
	if err := m.openJournal(tree); err != nil {
		return nil, err
	}
	defer m.journal.Close()
	if err := m.runAll(ctx); err != nil {
		return nil, m.stopped(ctx, err)
	}
	return m.write(ctx)
}

// prepare copies the module, finds its mutants and tests, and builds them.
func (m *measurement) prepare(ctx context.Context, dir string, tree *sandbox.Tree) (err error) {
	skip, err := regexp.Compile(m.Skip)
	if err != nil {
		return input.Errorf("", 0, "--skip: %v", err)
	}
	bar := progress.Start(m.Progress, "Reading and building "+dir, 2)
	defer bar.Close()
	if m.module, err = copyModule(ctx, dir, tree, m.scratch, m.Tags); err != nil {
		return err
	}
	snapshot, err := sandbox.List(m.module.dir, filepath.Base(m.module.dir), nil)
	if err != nil {
		return err
	}
	m.snapshot = snapshot.InsideHome()
	var group errgroup.Group
	var listErr error
	group.Go(func() (err error) { m.sources, err = m.module.loadSources(ctx, m.Packages); return err })
	m.tests, listErr = m.module.listTests(ctx)
	if err := cmp.Or(group.Wait(), listErr); err != nil {
		return err
	}
	m.tests = slices.DeleteFunc(m.tests, func(t test) bool {
		isMutated := func(path string) bool { _, found := slices.BinarySearch(m.sources.packages, path); return found }
		everything := slices.Equal(m.Packages, Defaults.Packages)
		return m.Skip != "" && skip.MatchString(t.id()) || !everything && !slices.ContainsFunc(t.pkg.linked, isMutated)
	})
	if len(m.tests) == 0 {
		return input.Errorf(dir, 0, "has no tests for %s", strings.Join(m.Packages, ", "))
	}
	if err := m.chooseMutants(); err != nil {
		return err
	}
	bar.Add(1)
	if err := m.buildAll(ctx); err != nil {
		return err
	}
	bar.Add(1)
	bar.Finish()
	return nil
}

// chooseMutants draws a sample by a hash of each name, so that a larger sample
// holds a smaller one.
func (m *measurement) chooseMutants() error {
	for _, f := range m.sources.files {
		for _, mutant := range f.Mutants {
			if slices.Contains(m.Operators, mutant.Operator) {
				m.mutants = append(m.mutants, mutant)
			}
		}
	}
	if m.found = len(m.mutants); 0 < m.Sample && m.Sample < m.found {
		rank := func(mutant *schema.Mutant) string { return publish.Hash(fmt.Append(nil, m.Seed, " ", mutant.Name)) }
		var ranks []string
		for _, mutant := range m.mutants {
			ranks = append(ranks, rank(mutant))
		}
		slices.Sort(ranks)
		m.mutants = slices.DeleteFunc(m.mutants, func(mutant *schema.Mutant) bool { return rank(mutant) >= ranks[m.Sample] })
	}
	switch {
	case m.found == 0:
		return input.Errorf(m.module.shown, 0, "has no code that the operators change, outside tests and generated files")
	case len(m.mutants) > datasets.MaxFaults:
		return input.Errorf(m.module.shown, 0, "has %d mutants, and the limit is %d: choose some with --sample", m.found, datasets.MaxFaults)
	}
	return nil
}

// openJournal ties the journal to all that decides a result, so that steps from
// before an edit are never mixed with those from after it.
func (m *measurement) openJournal(tree *sandbox.Tree) (err error) {
	hash := sha256.New()
	if err := sandbox.Hash(hash, tree.Entries); err != nil {
		return err
	}
	m.digest = fmt.Sprintf("%x", hash.Sum(nil))
	if err := errors.Join(json.NewEncoder(hash).Encode(m.Options), json.NewEncoder(hash).Encode(m.module.settings)); err != nil {
		return err
	}
	for _, mutant := range m.mutants {
		fmt.Fprintln(hash, mutant.Name, mutant.Replacement, mutant.Switched())
	}
	if m.journal, err = journal.Open[step](m.Out, ".measuring", fmt.Sprintf("%x", hash.Sum(nil))); err != nil {
		return err
	}
	if m.journal.Stale {
		fmt.Fprintln(m.Progress, "The module or the flags have changed since the interrupted run: starting again.")
	} else if m.journal.Len() > 0 {
		fmt.Fprintf(m.Progress, "Resuming: %s.\n", m.finished())
	}
	return nil
}

func (m *measurement) finished() string {
	if mutants := m.journal.Len() - len(m.tests); mutants > 0 {
		return fmt.Sprintf("%d of %d mutants are measured", mutants, len(m.mutants))
	}
	return fmt.Sprintf("%d of %d tests have run on the original", m.journal.Len(), len(m.tests))
}

// stopped says what became of the work done before an error.
func (m *measurement) stopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if m.journal == nil {
		return err
	}
	if _, bad := errors.AsType[*input.Error](err); bad || m.journal.Len() == 0 {
		m.journal.Discard()
		return err
	}
	return fmt.Errorf("%w\n%s: run the same command to resume", err, m.finished())
}

func (m *measurement) runAll(ctx context.Context) error {
	workers := make([]*worker, min(m.Jobs, max(len(m.tests), len(m.mutants))))
	for i := range workers {
		var err error
		if workers[i], err = m.newWorker(filepath.Join(m.scratch, fmt.Sprint("w", i))); err != nil {
			return err
		}
		defer workers[i].close()
	}
	tests, err := m.stage(ctx, workers, fmt.Sprintf("Running %d tests on the original", len(m.tests)), 0, slices.Repeat([]int{1}, len(m.tests)),
		func(ctx context.Context, w *worker, i int) (s step, err error) {
			s.Baseline, err = w.measureBaseline(ctx, m.tests[i])
			return s, err
		})
	if err != nil {
		return err
	}
	infected, costs := make([][]int32, len(m.mutants)), make([]int, len(m.mutants))
	for i, s := range tests {
		m.baselines = append(m.baselines, s.Baseline)
		for _, mutant := range s.Baseline.Infects {
			infected[mutant] = append(infected[mutant], int32(i))
			costs[mutant] += 1 + int(1000*s.Baseline.Seconds)
		}
	}
	m.kills = make([]atomic.Int32, len(m.tests))
	mutants, err := m.stage(ctx, workers, fmt.Sprintf("Running %d mutants", len(m.mutants)), len(m.tests), costs,
		func(ctx context.Context, w *worker, i int) (s step, err error) {
			s.Outcome, err = w.judge(ctx, m.mutants[i], infected[i])
			return s, err
		})
	for _, s := range mutants {
		m.outcomes = append(m.outcomes, s.Outcome)
	}
	return err
}

// stage has the workers do a step for each cost, unless the journal has it, and
// returns all the steps. In the journal they are numbered from first.
func (m *measurement) stage(ctx context.Context, workers []*worker, title string, first int, costs []int,
	do func(context.Context, *worker, int) (step, error)) ([]step, error) {
	total := 0
	for i, cost := range costs {
		if !m.journal.Has(first + i) {
			total += cost
		}
	}
	bar := progress.Start(m.Progress, title, total)
	defer bar.Close()
	steps := make([]step, len(costs))
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for _, w := range workers {
		group.Go(func() (err error) {
			for i := int(taken.Add(1)) - 1; i < len(steps) && err == nil; i = int(taken.Add(1)) - 1 {
				if m.journal.Has(first + i) {
					steps[i], err = m.journal.Read(first + i)
				} else if steps[i], err = do(ctx, w, i); err == nil {
					err = m.journal.Add(first+i, steps[i])
					bar.Add(costs[i])
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	bar.Finish()
	return steps, nil
}
