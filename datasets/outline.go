package datasets

import (
	"io/fs"

	"onoff/internal/input"
)

// An Outline is what a subject offers an experiment, read without its large files.
type Outline struct {
	// Suite has the pools. Its Blocks is 1 if there is coverage, and its Covers is empty.
	Suite   Suite
	Metrics []Metric
}

// ReadOutline reads the outline of the subject whose folder is fsys.
func ReadOutline(fsys fs.FS, shownPath string) (Outline, error) {
	f := &folder{fsys: fsys, shown: shownPath, suiteOnly: true}
	if err := f.read(poolsFile, metricsFile); err != nil {
		return Outline{}, err
	}
	subject := f.Subject("")
	entries, err := fs.ReadDir(fsys, ".")
	subject.Suite.Blocks = min(len(storedAs(entries, coverageFile)), 1)
	return Outline{Suite: subject.Suite, Metrics: subject.Metrics}, err
}

// ReadOutcomes reads only the fault matrix of the subject whose folder is fsys.
func ReadOutcomes(fsys fs.FS, shownPath string) (*Subject, error) {
	f := &folder{fsys: fsys, shown: shownPath}
	if err := f.read(outcomesFile); err != nil {
		return nil, err
	}
	return f.Subject(""), nil
}

// ReadMetrics reads a file in the form of a subject's metrics.csv.
func ReadMetrics(path string) ([]Metric, error) {
	text, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return readMetrics(text, path)
}
