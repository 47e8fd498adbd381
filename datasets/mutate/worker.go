package mutate

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"onoff/datasets/mutate/switches"
	"onoff/internal/process"
	"onoff/internal/sandbox"
)

// A worker runs one test at a time. Each run is a new process, in a fresh copy
// of the module with fresh home and temporary folders, so that no state passes
// from one run to another.
type worker struct {
	*measurement
	dir         string
	sandbox     *sandbox.Sandbox
	control     *os.File
	env         []string
	switchedEnv []string
	links       build // the switched binaries, under names that lead to the control file
}

// loopLimit is the limit that the switches themselves keep.
const loopLimit process.Limit = "loop"

func (m *measurement) newWorker(dir string) (w *worker, err error) {
	w = &worker{measurement: m, dir: dir, links: build{}}
	if w.sandbox, err = sandbox.New(filepath.Join(dir, "home"), m.snapshot); err != nil {
		return nil, err
	}
	if w.control, err = os.Create(filepath.Join(dir, "control")); err != nil {
		return nil, err
	}
	// A test that runs the go command finds the user's caches and settings.
	s := m.module.settings
	w.env = append(os.Environ(), "HOME="+w.sandbox.Home, "TMPDIR="+w.sandbox.Home, "GOWORK=off",
		"GOCACHE="+s.GOCACHE, "GOMODCACHE="+s.GOMODCACHE, "GOPATH="+s.GOPATH, "GOENV="+s.GOENV,
		"PATH="+filepath.Join(s.GOROOT, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	w.env = slices.DeleteFunc(w.env, func(setting string) bool { return strings.HasPrefix(setting, "XDG_") }) // these lead to the user's home
	// If it builds a program of the module, that gets the switches too.
	flags, err := m.switchedFlags(w.sandbox.Dir, filepath.Join(dir, "overlay.json"))
	w.switchedEnv = slices.Concat(w.env, []string{
		"GOFLAGS=" + strings.TrimSpace(s.GOFLAGS+" '"+strings.Join(flags, "' '")+"'"),
		switches.ControlVariable + "=" + w.control.Name(),
	})
	return w, errors.Join(err, w.writeControl(switches.Header{Site: switches.Probe}))
}

func (w *worker) close() {
	w.sandbox.Close()
	w.control.Close()
}

// run runs one test with the flags of "go test", but for its alarm: while that
// is set, Go does not report a deadlock.
func (w *worker) run(ctx context.Context, t test, binary string, env []string, limits process.Limits, flags ...string) (process.Result, error) {
	dir := filepath.Join(w.sandbox.Dir, t.pkg.dir)
	result, err := process.Run(ctx, process.Command{
		Args: append([]string{binary, "-test.paniconexit0", "-test.failfast", "-test.run=^" + t.name + "$"}, flags...),
		Dir:  dir, Env: append(slices.Clip(env), "PWD="+dir), Combined: true,
	}, limits)
	return result, errors.Join(err, w.sandbox.Reset())
}

// runSwitched runs a test in the switched build, and updates the header to what the process left.
func (w *worker) runSwitched(ctx context.Context, t test, header *switches.Header, limits process.Limits) (process.Result, error) {
	link, err := w.link(t.pkg)
	if err := errors.Join(err, w.writeControl(*header)); err != nil {
		return process.Result{}, err
	}
	result, err := w.run(ctx, t, link, w.switchedEnv, limits)
	err = errors.Join(err, binary.Read(io.NewSectionReader(w.control, 0, headerSize), binary.NativeEndian, header))
	if header.Overrun != 0 { // perhaps in a process that the test expected to fail
		result.Ending = process.Ending{Exceeded: loopLimit}
	}
	return result, err
}

var headerSize = int64(binary.Size(switches.Header{}))

// writeControl also clears the records, if a probe is to fill them.
func (w *worker) writeControl(header switches.Header) error {
	file := io.NewOffsetWriter(w.control, 0)
	err := binary.Write(file, binary.NativeEndian, header)
	if header.Site == switches.Probe {
		err = errors.Join(err, binary.Write(file, binary.NativeEndian, w.records))
	}
	return err
}

// readRecords returns what the last probe saw.
func (w *worker) readRecords() ([]switches.Record, error) {
	records := make([]switches.Record, len(w.records))
	return records, binary.Read(io.NewSectionReader(w.control, headerSize, int64(binary.Size(records))), binary.NativeEndian, records)
}

// link returns this worker's name for a package's switched binary.
func (w *worker) link(pkg *testPackage) (string, error) {
	if link, ok := w.links[pkg]; ok {
		return link, nil
	}
	link := filepath.Join(w.dir, "binaries", pkg.dir, filepath.Base(w.switched[pkg]))
	w.links[pkg] = link
	return link, errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Link(w.switched[pkg], link), os.Link(w.control.Name(), link+switches.ControlSuffix))
}
