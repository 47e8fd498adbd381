package cmetrics

import (
	"runtime"
	"sync"

	"onoff/internal/input"
)

// A measurement is the outcome for one file.
type measurement struct {
	Program
	included map[*source][]activity // nil unless the file was a translation's root
	err      error
}

// measure reads a file with the activities that an including file gave its
// directives or, if they are nil, as the root of a translation.
func (p *project) measure(file *source, activities []activity, listFunctions bool) *measurement {
	m := &measurement{Program: Program{listFunctions: listFunctions}}
	text, err := file.open()
	if err != nil {
		return &measurement{err: err}
	}
	defer text.Close()
	if activities != nil {
		m.err = scan(file.path, text, true, &replay{file.path, activities}, &m.Program)
		return m
	}
	root := inclusion{translation: p.translate(file), file: file}
	m.included = root.included
	m.err = scan(file.path, text, true, &root, &m.Program)
	return m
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

// A survey measures a project's files in parallel, with the outcome of doing
// so in order: a file counts as the first translation that reaches it has it.
type survey struct {
	project *project

	mutex    sync.Mutex // also for the activities of each source
	started  int
	counted  int
	finished map[int]*measurement // and waiting for earlier files
	program  Program
	err      error
}

func (p *project) measureAll(listFunctions bool) (*Program, error) {
	s := survey{project: p, finished: map[int]*measurement{}, program: Program{listFunctions: listFunctions}}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(p.measured)) {
		workers.Go(s.work)
	}
	workers.Wait()
	if s.err != nil {
		return nil, s.err
	}
	return &s.program, nil
}

func (s *survey) work() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.err == nil && s.started < len(s.project.measured) {
		i := s.started
		s.started++
		file := s.project.measured[i]
		activities := file.activities
		s.mutex.Unlock()
		m := s.project.measure(file, activities, s.program.listFunctions)
		s.mutex.Lock()
		s.finished[i] = m
		for s.err == nil && s.finished[s.counted] != nil {
			s.err = s.countNext()
		}
	}
}

func (s *survey) countNext() error {
	file, m := s.project.measured[s.counted], s.finished[s.counted]
	delete(s.finished, s.counted)
	s.counted++
	if m.included != nil && file.activities != nil { // an earlier file has since turned out to include it
		m = s.project.measure(file, file.activities, s.program.listFunctions)
	}
	for included, activities := range m.included {
		if included.activities == nil {
			included.activities = activities
		}
	}
	s.program.addFile(file.path, &m.Program)
	return m.err
}
