package measure

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"onoff/internal/process"
	"onoff/internal/sandbox"
)

// recordFormat changes with the meaning of a record, so that none is resumed wrongly.
const recordFormat = 2

// A record is all that was measured of one test.
type record struct {
	SetAside     string    `json:",omitempty"` // why, if it is
	Seconds      float64   `json:",omitempty"`
	Robustness   bool      `json:",omitempty"`
	Reveals      []int32   `json:",omitempty"`
	Intermittent []int32   `json:",omitempty"` // faults whose versions differed in only some runs
	Stopped      int       `json:",omitempty"` // faults of Reveals whose versions passed a limit
	Covers       []element `json:",omitempty"`
	CoverDiffers bool      `json:",omitempty"` // the version built for coverage behaved differently
}

// A run is one execution of a test on one version.
type run struct {
	process.Result
	behaviour behaviour
}

// A behaviour is what a run did, as far as it is compared.
type behaviour struct {
	process.Ending
	digest [sha256.Size]byte
}

// A worker measures one test at a time.
type worker struct {
	*measurement
	sandbox  *sandbox.Sandbox
	counters string // where the version built for coverage writes
	path     string // the tests' PATH, after the version's folder
	env      []string
}

func (m *measurement) newWorker(number int) (*worker, error) {
	dir := filepath.Join(m.scratch, fmt.Sprintf("worker%07d", number))
	box, err := sandbox.New(filepath.Join(dir, "home"), m.inputs)
	w := &worker{measurement: m, sandbox: box, counters: filepath.Join(dir, "counters")}
	env := map[string]string{"HOME": box.Home, "TMPDIR": box.Home, "LC_ALL": "C", "TZ": "UTC", "PATH": os.Getenv("PATH")}
	maps.Copy(env, m.Env)
	w.path = env["PATH"]
	delete(env, "PATH")
	if m.collector != nil && err == nil {
		// Every version gets these, so that the environment cannot tell them apart.
		err = m.collector.prepare(w.counters, env)
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		w.env = append(w.env, name+"="+env[name])
	}
	if err != nil {
		box.Close()
	}
	return w, err
}

// measure runs a test on every version. The correct version runs first and
// last, so that a result which drifts, as the time of day does, cannot pass
// for a failure of the versions between.
func (w *worker) measure(ctx context.Context, t test) (record, error) {
	first, reason, err := w.firstRun(ctx, t)
	if reason != "" || err != nil {
		return record{SetAside: reason}, err
	}
	r := record{Robustness: w.robustness.holds(t, first.Result)}
	if w.collector != nil {
		if r.Covers, r.CoverDiffers, err = w.cover(ctx, t, first); err != nil {
			return r, err
		}
	}
	confirming, err := w.runFaults(ctx, t, first, &r)
	if err != nil {
		return r, err
	}
	fastest := first.Wall
	for i := 1; i < max(w.CorrectRuns, confirming); i++ {
		again, err := w.run(ctx, t, w.correct)
		if err != nil || again.behaviour != first.behaviour {
			return record{SetAside: "it is unstable: runs of the correct version differ"}, err
		}
		// The further runs do not count, or tests that fail would seem faster.
		if i < w.CorrectRuns {
			fastest = min(fastest, again.Wall)
		}
	}
	r.Seconds = float64(fastest.Microseconds()) / 1e6
	return r, nil
}

// firstRun runs the correct version, and says why if that run cannot be a
// standard for the others.
func (w *worker) firstRun(ctx context.Context, t test) (first run, reason string, err error) {
	_, stdin, plain := splitPlain(t.line)
	if _, err := os.Stat(within(w.sandbox.Dir, stdin)); err != nil && stdin != "" {
		return run{}, "it reads " + stdin + ", which is not among the inputs", nil
	}
	first, err = w.run(ctx, t, w.correct)
	complaint, _, _ := bytes.Cut(first.Stderr, []byte("\n"))
	switch {
	case errors.Is(err, syscall.E2BIG):
		return first, "its command line is too long for the system", nil
	case err != nil:
	case first.Exceeded != "":
		reason = fmt.Sprintf("the correct version %v (see %s in the harness)", first.Ending, limitKeys[first.Exceeded])
	case first.Wall > w.limits.Time/2:
		reason = "the correct version takes more than half of the time limit (see timeout in the harness)"
	case (!plain || w.Program == "") && first.Status != 0 && bytes.HasPrefix(complaint, []byte("sh: ")):
		reason = "the shell cannot run it: " + string(w.clean(complaint, w.correct))
	}
	return first, reason, err
}

var limitKeys = map[process.Limit]string{process.Time: "timeout", process.Output: "max_output", process.Memory: "max_memory"}

// cover runs the version built for coverage.
func (w *worker) cover(ctx context.Context, t test, first run) (covered []element, differs bool, err error) {
	got, err := w.run(ctx, t, w.instrumented)
	if err != nil {
		return nil, false, err
	}
	if covered, err = w.collector.collect(ctx, w.counters); err != nil && ctx.Err() == nil {
		err = w.file.Errorf("coverage", "the coverage of %s cannot be read: %v\n"+
			`For C, set gcov to the tool that matches the compiler, such as "gcov-13" or "llvm-cov-18 gcov". Or set coverage = "none"`, t.id(), err)
	}
	return covered, got.behaviour != first.behaviour, err
}

// runFaults records the faults whose versions differ from the first run every
// time. It returns how many runs of the correct version must agree to confirm them.
func (w *worker) runFaults(ctx context.Context, t test, first run, r *record) (correctRuns int, err error) {
	var differing []int32
	var theirTime time.Duration
	for i := range w.faults {
		got, err := w.run(ctx, t, &w.faults[i])
		if err != nil {
			return 0, err
		}
		if got.behaviour != first.behaviour {
			differing, theirTime = append(differing, int32(i)), theirTime+got.Wall
		}
	}
	if len(differing) == 0 {
		return 0, nil
	}
	plan := cheapestConfirmation(first.Wall, theirTime)
	for _, fault := range differing {
		var got run
		for range plan.faultyRuns - 1 {
			if got, err = w.run(ctx, t, &w.faults[fault]); err != nil {
				return 0, err
			}
			if got.behaviour == first.behaviour {
				break
			}
		}
		if got.behaviour == first.behaviour {
			r.Intermittent = append(r.Intermittent, fault)
			continue
		}
		r.Reveals = append(r.Reveals, fault)
		if got.Exceeded != "" {
			r.Stopped++
		}
	}
	return plan.correctRuns, nil
}

// maxFalseFailure bounds the chance that a test is said to reveal a fault in a
// version that behaves just as the correct one does.
const maxFalseFailure = 1e-6

// A confirmation accepts a difference if so many runs of the correct version
// agree, and so many runs of the faulty version all differ from them.
type confirmation struct{ correctRuns, faultyRuns int }

// chance bounds the chance that one program passes for two. Let a run repeat the
// first with probability p, independently. Then n-1 further runs agree and k
// differ with probability p^(n-1) (1-p)^k, which is greatest at p = (n-1)/(n-1+k).
func (c confirmation) chance() float64 {
	agreeing, differing := float64(c.correctRuns-1), float64(c.faultyRuns)
	p := agreeing / (agreeing + differing)
	return math.Pow(p, agreeing) * math.Pow(1-p, differing)
}

// confirmations lists the ways to stay within maxFalseFailure, from 2 faulty and
// 736 correct runs to 10 and 11.
var confirmations = sync.OnceValue(func() (all []confirmation) {
	for faultyRuns := 2; faultyRuns <= 10; faultyRuns++ {
		c := confirmation{2, faultyRuns}
		for c.chance() > maxFalseFailure {
			c.correctRuns++
		}
		all = append(all, c)
	}
	return all
})

// cheapestConfirmation takes the time for one run of the correct version, and
// for one of each that differed. So a version that hangs is repeated least.
func cheapestConfirmation(correct, faulty time.Duration) confirmation {
	cost := func(c confirmation) time.Duration {
		return time.Duration(c.correctRuns)*correct + time.Duration(c.faultyRuns)*faulty
	}
	return slices.MinFunc(confirmations(), func(a, b confirmation) int { return cmp.Compare(cost(a), cost(b)) })
}

// run runs a test on one version, in a fresh folder.
func (w *worker) run(ctx context.Context, t test, v *version) (run, error) {
	env := append([]string{"PATH=" + filepath.Join(v.dir, filepath.Dir(w.Program)) + ":" + w.path}, w.env...)
	result, err := process.Run(ctx, w.command(t, v, w.sandbox.Dir, env), w.limits)
	if err != nil {
		return run{}, fmt.Errorf("%s on %s: %w", t.id(), v.name, err)
	}
	seen := behaviour{Ending: process.Ending{Exceeded: result.Exceeded}}
	touched := w.sandbox.Touched()
	clean := func(text []byte) []byte { return w.clean(text, v) }
	hash := sha256.New()
	for _, aspect := range w.Compare {
		switch aspect {
		case byStatus:
			seen.Status = result.Status
		case byFiles:
			w.sandbox.Describe(hash, touched, clean)
		case byStdout:
			hash.Write(clean(result.Stdout))
		case byStderr:
			hash.Write(clean(result.Stderr))
		}
		// Chaining keeps text that moves between aspects from going unseen.
		hash.Write(hash.Sum(seen.digest[:0]))
	}
	return run{result, seen}, w.sandbox.Restore(touched)
}

// clean removes from a run's output what is not the version's doing: the
// folder that it was built in, and what the harness says to ignore.
func (w *worker) clean(text []byte, v *version) []byte {
	if bytes.Contains(text, []byte(v.dir)) {
		text = bytes.ReplaceAll(text, []byte(v.dir), []byte("VERSION"))
	}
	if w.Coverage == goCoverage && v == w.instrumented {
		text = goCoverageLine.ReplaceAllLiteral(text, nil)
	}
	for _, pattern := range w.ignore {
		text = pattern.ReplaceAllLiteral(text, nil)
	}
	return text
}
