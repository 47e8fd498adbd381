package measure

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// A record is all that was measured of one test.
type record struct {
	Test       int      // its index
	SetAside   string   `json:",omitempty"` // why, if it is
	Robustness bool     `json:",omitempty"`
	Reveals    []int32  `json:",omitempty"`
	Stopped    int      `json:",omitempty"` // faulty versions that passed a limit
	Covers     []string `json:",omitempty"`
	Disturbed  bool     `json:",omitempty"` // the version built for coverage behaved differently
}

// A behaviour is what one run did, as far as it is compared.
type behaviour struct {
	ending
	digest [sha256.Size]byte
}

// A worker measures one test at a time.
type worker struct {
	*measurement
	runner
	sandbox  *sandbox
	counters string // where the version built for coverage writes
	env      []string
	ran      func()
}

func (m *measurement) newWorker(dir string, ran func()) (*worker, error) {
	w := &worker{measurement: m, counters: filepath.Join(dir, "counters"), ran: ran}
	var err error
	if w.sandbox, err = newSandbox(filepath.Join(dir, "home"), m.inputs); err != nil {
		return nil, err
	}
	env := map[string]string{"HOME": w.sandbox.home, "TMPDIR": w.sandbox.home, "LC_ALL": "C", "TZ": "UTC", "PATH": os.Getenv("PATH")}
	maps.Copy(env, m.Env)
	w.env = []string{env["PATH"]} // command puts the version before it
	delete(env, "PATH")
	if m.collector != nil {
		// Every version gets these, lest the environment tell them apart.
		if err := m.collector.prepare(w.counters, env); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		w.env = append(w.env, name+"="+env[name])
	}
	return w, nil
}

// measure runs a test on every version. The correct version runs first and
// last, so that a result which drifts, as the time of day does, cannot pass
// for a failure of the versions between.
func (w *worker) measure(ctx context.Context, index int) (record, error) {
	t := w.tests[index]
	aside := func(reason string) (record, error) { return record{Test: index, SetAside: reason}, nil }
	if reason := w.missingInput(t); reason != "" {
		return aside(reason)
	}
	began := time.Now()
	expected, status, err := w.observe(ctx, t, w.correct)
	if errors.Is(err, syscall.E2BIG) {
		return aside("its command line is too long for the system")
	}
	if err != nil {
		return record{}, err
	}
	if reason := w.unfit(t, expected, status, time.Since(began)); reason != "" {
		return aside(reason)
	}
	r := record{Test: index, Robustness: w.rejected.holds(t, status, &w.runner)}
	if err := errors.Join(w.cover(ctx, t, expected, &r), w.runFaults(ctx, t, expected, &r)); err != nil {
		return r, err
	}
	for range w.CorrectRuns - 1 {
		again, _, err := w.observe(ctx, t, w.correct)
		if err != nil {
			return r, err
		}
		if again != expected {
			return aside("it is unstable: runs of the correct version differ")
		}
	}
	return r, nil
}

func (w *worker) missingInput(t test) string {
	if _, stdin, _ := splitPlain(t.line); stdin != "" {
		if _, err := os.Stat(w.inSandbox(stdin)); err != nil {
			return "it reads " + stdin + ", which is not among the inputs"
		}
	}
	return ""
}

// unfit says why the correct version's run cannot be a standard for the others.
func (w *worker) unfit(t test, run behaviour, status int, took time.Duration) string {
	_, _, plain := splitPlain(t.line)
	byShell := !plain || w.Program == ""
	complaint, _, _ := bytes.Cut(w.stderr, []byte("\n"))
	switch {
	case run.exceeded != "":
		return "the correct version " + run.String()
	case took > w.limits.time/2:
		return "the correct version takes more than half of the time limit"
	case byShell && status != 0 && bytes.HasPrefix(complaint, []byte("sh: ")):
		return "the shell cannot run it: " + string(w.clean(complaint, w.correct))
	}
	return ""
}

func (w *worker) cover(ctx context.Context, t test, expected behaviour, r *record) error {
	if w.collector == nil {
		return nil
	}
	got, _, err := w.observe(ctx, t, w.instrumented)
	if err != nil {
		return err
	}
	r.Disturbed = got != expected
	r.Covers, err = w.collector.collect(ctx, w.counters)
	return err
}

func (w *worker) runFaults(ctx context.Context, t test, expected behaviour, r *record) error {
	for i := range w.faults {
		got, _, err := w.observe(ctx, t, &w.faults[i])
		if err != nil {
			return err
		}
		if got != expected {
			r.Reveals = append(r.Reveals, int32(i))
		}
		if got.exceeded != "" {
			r.Stopped++
		}
	}
	return nil
}

// observe runs a test on one version. It also returns the exit status, which
// the behaviour holds only if it is compared.
func (w *worker) observe(ctx context.Context, t test, v *version) (behaviour, int, error) {
	if err := ctx.Err(); err != nil {
		return behaviour{}, 0, err
	}
	ended, err := w.run(ctx, w.command(t, v), w.limits)
	if err != nil {
		return behaviour{}, 0, fmt.Errorf("%s on %s: %w", t.id(), v.name, err)
	}
	w.ran()
	seen := behaviour{ending: ending{exceeded: ended.exceeded}}
	touched := w.sandbox.touched()
	clean := func(text []byte) []byte { return w.clean(text, v) }
	hash := sha256.New()
	for _, aspect := range w.Compare {
		switch aspect {
		case byStatus:
			seen.status = ended.status
		case byFiles:
			w.sandbox.describe(hash, touched, clean)
		case byStdout:
			hash.Write(clean(w.stdout))
		case byStderr:
			hash.Write(clean(w.stderr))
		}
		// Chaining keeps text that moves between aspects from going unseen.
		hash.Write(hash.Sum(seen.digest[:0]))
	}
	return seen, ended.status, w.sandbox.restore(touched)
}

// command starts every version under the same name, which programs print.
func (w *worker) command(t test, v *version) command {
	env := slices.Clone(w.env)
	env[0] = "PATH=" + filepath.Join(v.dir, filepath.Dir(w.Program)) + ":" + env[0]
	if w.Program == "" {
		return shell(t.line, w.sandbox.dir, env)
	}
	name := filepath.Base(w.Program)
	words, stdin, plain := splitPlain(t.line)
	if !plain {
		if slices.Contains(shellBuiltins, name) {
			return shell("env "+name+" "+t.line, w.sandbox.dir, env)
		}
		return shell(shellQuote(name)+" "+t.line, w.sandbox.dir, env)
	}
	c := command{path: filepath.Join(v.dir, w.Program), args: append([]string{name}, words...), env: env, dir: w.sandbox.dir}
	if stdin != "" {
		c.stdin = w.inSandbox(stdin)
	}
	return c
}

// shellBuiltins are names under which the shell would run its own code.
var shellBuiltins = []string{
	"alias", "bg", "cd", "command", "echo", "eval", "exec", "exit", "export", "false", "fg", "getopts", "hash",
	"history", "jobs", "kill", "let", "local", "printf", "pwd", "read", "set", "shift", "source", "test", "times",
	"trap", "true", "type", "ulimit", "umask", "wait",
}

func (w *worker) inSandbox(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.sandbox.dir, path)
}

// clean removes from a run's output what is not the version's doing: the
// folder that it was built in, and what the harness says to ignore.
func (w *worker) clean(text []byte, v *version) []byte {
	if bytes.Contains(text, []byte(v.dir)) {
		text = bytes.ReplaceAll(text, []byte(v.dir), []byte("VERSION"))
	}
	for _, pattern := range w.ignore {
		text = pattern.ReplaceAllLiteral(text, nil)
	}
	return text
}
