package mutate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/cover"

	"onoff/datasets/mutate/schema"
	"onoff/datasets/mutate/switches"
	"onoff/internal/process"
)

// A baseline is what a test does without any mutant.
type baseline struct {
	SetAside string // the reason, if it is
	Seconds  float64
	Covers   []string // blocks, as "go test -cover" names them

	Reaches []int32 // mutants
	Infects []int32 // those of them that it must be run on, since they change one of its values
	Alone   bool    // it fails with the switches, as one that counts allocations may

	Original, Switched usage
	Probed             bool // it passes in a probe, which measured its Work
	Work               switches.Work
	MaxStack           int64 // for its mutants
}

// A usage is the time that one run took, in terms that a busy machine does not change.
type usage struct{ CPU, Idle time.Duration }

// A flaky test has passed and failed on the same code.
const flaky = "is flaky: it passes in some runs and fails in others"

// errFlaky ends a test's baseline early.
var errFlaky = errors.New(flaky)

// measureBaseline runs a test in the three builds.
func (w *worker) measureBaseline(ctx context.Context, t test) (b baseline, err error) {
	if err := w.timeOriginal(ctx, t, &b); err != nil || b.SetAside != "" {
		return b, err
	}
	profiles, err := w.coverage(ctx, t, &b)
	if err == nil {
		err = w.findMutants(ctx, t, &b, profiles)
	}
	if errors.Is(err, errFlaky) {
		return baseline{SetAside: flaky}, nil
	}
	return b, err
}

// timeOriginal takes the least of several times, since other work only ever adds to one.
func (w *worker) timeOriginal(ctx context.Context, t test, b *baseline) error {
	var failure *process.Result
	passes := 0
	for range w.Runs {
		result, err := w.run(ctx, t, w.original[t.pkg], w.env, w.limits)
		if err != nil {
			return err
		}
		if result.Exceeded != "" {
			b.SetAside = result.String()
			return nil
		}
		if !result.Succeeded() {
			failure = &result
			continue
		}
		// By itself, a run takes no longer than its work and its sleep together.
		seconds := min(result.Wall, result.CPU+result.Idle+process.SampleInterval).Seconds()
		if w.CPUTime {
			seconds = result.CPU.Seconds()
		}
		if passes++; passes == 1 || seconds < b.Seconds {
			b.Seconds = seconds
		}
		b.Original = usage{max(b.Original.CPU, result.CPU), max(b.Original.Idle, result.Idle)}
	}
	switch {
	case failure != nil && passes > 0:
		b.SetAside = flaky
	case failure != nil:
		b.SetAside = "fails when run alone: " + firstMessage(*failure)
	}
	return nil
}

// firstMessage returns the line of a failed test's output that is most likely to say why.
func firstMessage(result process.Result) string {
	output := string(result.Stdout)
	for line := range strings.Lines(output[max(strings.Index(output, "--- FAIL"), 0):]) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "--- FAIL") && line != "FAIL" {
			return fmt.Sprintf("%.200q", line)
		}
	}
	return "it " + result.String()
}

// passes reports whether a test that passes in the original build passes in
// another. It tries twice, and returns errFlaky if the results differ.
func passes(run func() (process.Result, error)) (bool, error) {
	result, err := run()
	if err != nil || result.Succeeded() || result.Exceeded != "" {
		return result.Succeeded(), err
	}
	if result, err = run(); err == nil && result.Succeeded() {
		err = errFlaky
	}
	return false, err
}

// slowed returns the limits for an instrumented run of the original.
func (w *worker) slowed() process.Limits {
	limits := w.limits
	limits.CPU *= 10
	return limits
}

// coverage records the blocks that the test covers. It returns the profile of
// each file by its name, or nil if the test failed and so may have covered less.
func (w *worker) coverage(ctx context.Context, t test, b *baseline) (map[string][]cover.ProfileBlock, error) {
	dir := filepath.Join(w.dir, "coverage")
	file := filepath.Join(dir, "profile")
	passed, err := passes(func() (process.Result, error) {
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			return process.Result{}, err
		}
		// Processes that the test starts from its own binary add their counts in dir.
		env := append(slices.Clip(w.env), "GOCOVERDIR="+dir)
		return w.run(ctx, t, w.covered[t.pkg], env, w.slowed(), "-test.gocoverdir="+dir, "-test.coverprofile="+file)
	})
	if err != nil {
		return nil, err
	}
	profiles, err := cover.ParseProfiles(file)
	if errors.Is(err, os.ErrNotExist) { // it crashed, or its TestMain ran no test
		return nil, nil
	}
	blocks := map[string][]cover.ProfileBlock{}
	for _, profile := range profiles {
		name := strings.TrimPrefix(profile.FileName, w.module.path+"/")
		blocks[name] = profile.Blocks
		for _, block := range profile.Blocks {
			if block.Count > 0 {
				b.Covers = append(b.Covers, fmt.Sprintf("%s:%d.%d,%d.%d", name, block.StartLine, block.StartCol, block.EndLine, block.EndCol))
			}
		}
	}
	if !passed {
		return nil, err
	}
	return blocks, err
}

// findMutants finds the mutants that can change the test's outcome: by probes
// for those with a switch, and by coverage for the rest.
func (w *worker) findMutants(ctx context.Context, t test, b *baseline, blocks map[string][]cover.ProfileBlock) error {
	var probes [][]switches.Record
	err := w.trySwitches(ctx, t, b)
	if err == nil && !b.Alone {
		probes, err = w.probe(ctx, t, b)
	}
	if err != nil {
		return err
	}
	// A test that takes another path each time may meet other values in the next run.
	varies := len(probes) > 0 && !slices.Equal(probes[0], probes[1])
	for i, m := range w.mutants {
		var reached, differs bool
		if m.Switched() && len(probes) > 0 {
			for _, records := range probes {
				r, d := m.Probed(records)
				reached, differs = reached || r, differs || d || r && varies
			}
		} else if slices.Contains(t.pkg.linked, m.File.Package) {
			reached = blocks == nil || m.File.Renumbered || covers(blocks[m.File.Name], m)
			differs = reached
		}
		if reached {
			b.Reaches = append(b.Reaches, int32(i))
		}
		if differs {
			b.Infects = append(b.Infects, int32(i))
		}
	}
	return nil
}

// trySwitches runs the test with every switch off, with ever larger stacks.
func (w *worker) trySwitches(ctx context.Context, t test, b *baseline) error {
	for i, stack := range stacks {
		passed, err := passes(func() (process.Result, error) {
			// With Parent, the test is watched as under a mutant, which an example may notice.
			header := switches.Header{Site: switches.Original, MaxStack: stack, Parent: int64(os.Getpid())}
			result, err := w.runSwitched(ctx, t, &header, w.slowed())
			b.Switched = usage{result.CPU, result.Idle}
			return result, err
		})
		if passed || err != nil {
			b.MaxStack = stacks[min(i+1, len(stacks)-1)]
			return err
		}
	}
	b.Alone = true
	return nil
}

// probe returns the records of two probes, or none if the test fails in one.
func (w *worker) probe(ctx context.Context, t test, b *baseline) (probes [][]switches.Record, err error) {
	var work [2]switches.Work
	for i := range work {
		passed, err := passes(func() (process.Result, error) {
			header := switches.Header{Site: switches.Probe}
			result, err := w.runSwitched(ctx, t, &header, w.slowed())
			work[i] = header.Used
			return result, err
		})
		if !passed {
			return nil, err
		}
		records, err := w.readRecords()
		if err != nil {
			return nil, err
		}
		probes = append(probes, records)
	}
	b.Probed, b.Work = true, switches.Work{Steps: max(work[0].Steps, work[1].Steps), Bytes: max(work[0].Bytes, work[1].Bytes)}
	if work[0].Steps != work[1].Steps { // it may loop until a time, and a probe is slow
		b.Work.Steps, b.Work.Bytes = 10*b.Work.Steps, 10*b.Work.Bytes
	}
	return probes, nil
}

// covers reports whether a run with this coverage of the mutant's file may have
// reached it. Some code is in no block: the expressions of cases, and all that
// initialises a package's variables.
func covers(blocks []cover.ProfileBlock, m *schema.Mutant) bool {
	before := func(line, column int) bool { return line < m.Line || line == m.Line && column <= m.Column }
	inFunction := m.FirstLine == 0 || len(blocks) == 0
	for _, block := range blocks {
		if before(block.StartLine, block.StartCol) && !before(block.EndLine, block.EndCol) {
			return block.Count > 0
		}
		inFunction = inFunction || block.Count > 0 && m.FirstLine <= block.StartLine && block.StartLine <= m.LastLine
	}
	return inFunction
}
