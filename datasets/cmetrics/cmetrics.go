// Package cmetrics counts in C source what package metrics needs.
//
// [Read] takes the .c and .h files of a program. A scanner splits each file into
// tokens, the preprocessor's conditionals are decided, and a parser reads the
// code that is left. The parser goes by shape alone, so it takes K&R
// definitions, unknown macros and missing headers, and needs no compiler.
package cmetrics

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"onoff/datasets"
	"onoff/datasets/metrics"
	"onoff/internal/input"
)

// Measure returns the metrics of the program that Read reads.
func Measure(paths []string, defines ...string) ([]datasets.Metric, error) {
	program, err := Read(paths, defines...)
	if err != nil {
		return nil, err
	}
	return program.Metrics(), nil
}

// Read counts the .c and .h files at or under the paths. Each define is NAME or
// NAME=VALUE, as for a compiler's -D. A file counts once, with the branches that
// it has where it is first included.
func Read(paths []string, defines ...string) (*metrics.Program, error) {
	p, err := openProject(paths, defines)
	if err != nil {
		return nil, err
	}
	var program metrics.Program
	// Files are read in parallel, and added in order. Batches bound the memory.
	for _, files := range [][]*source{p.code, p.headers} {
		for batch := range slices.Chunk(files, 256) {
			if err := p.addBatch(&program, batch); err != nil {
				return nil, err
			}
		}
	}
	program.CodeFiles, program.HeaderFiles = len(p.code), len(p.headers)
	return &program, nil
}

func (p *project) addBatch(program *metrics.Program, files []*source) error {
	counts := make([]*fileCounts, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error { counts[i] = p.count(file); return nil })
	}
	_ = group.Wait() // an error counts only in its turn
	for i, file := range files {
		c := counts[i]
		if c.included != nil && file.activities != nil { // an earlier file of the batch includes it
			c = p.count(file)
		}
		if c.err != nil {
			return c.err
		}
		for included, activities := range c.included {
			if included.activities == nil {
				included.activities = activities
			}
		}
		program.Add(&c.Program)
	}
	return nil
}

// fileCounts is the outcome for one file.
type fileCounts struct {
	metrics.Program
	included map[*source][]activity // nil unless the file was a translation's root
	err      error
}

// count reads a file with the activities that an including file gave its
// directives or, if none has, as the root of a translation.
func (p *project) count(file *source) *fileCounts {
	text, err := file.open()
	if err != nil {
		return &fileCounts{err: err}
	}
	defer text.Close()
	var c fileCounts
	if file.activities != nil {
		c.err = scan(file.path, text, true, &replay{file.path, file.activities}, &c.Program)
		return &c
	}
	root := inclusion{translation: p.translate(file), file: file}
	c.included = root.included
	c.err = scan(file.path, text, true, &root, &c.Program)
	return &c
}

// A replay decides a file's directives as they were when it was included.
type replay struct {
	path       string
	activities []activity
}

func (r *replay) decide(d *directive) (activity, error) {
	if len(r.activities) == 0 {
		return activity{}, input.Errorf(r.path, d.line, "the file changed while it was read")
	}
	next := r.activities[0]
	r.activities = r.activities[1:]
	return next, nil
}

func (*replay) end() error { return nil }
