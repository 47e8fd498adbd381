package stages

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"onoff/datasets"
	"onoff/datasets/subjects"
	"onoff/experiments/session"
	"onoff/internal/input"
	"onoff/pipeline/config"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// A subject is a subject's folder and the unit that ingests it.
type subject struct {
	datasets.Outline
	name   string
	hashes []work.Input         // by file
	matrix func() datasets.Sets // for planning only; empty if it cannot be read, which ingest reports
	unit   *work.Unit
	data   shared[*datasets.Subject]

	mu         sync.Mutex
	techniques map[string]session.Technique // prepared so far, by name and pool
}

// subject opens the subject that the config names at path.
func (p *planner) subject(cfg *config.Config, path, name string) (*subject, error) {
	folder, err := cfg.OpenSubject(name)
	if err != nil {
		return nil, cfg.Errorf(path, "%v", err)
	}
	if s, ok := p.subjects[folder.Shown]; ok {
		return s, nil
	}
	s := &subject{name: folder.Name, techniques: map[string]session.Technique{}}
	files, err := sources.OfSubject(folder)
	if err != nil {
		return nil, err
	}
	if s.Outline, err = datasets.ReadOutline(folder.FS, folder.Shown); err != nil {
		return nil, err
	}
	p.sources = sources.Add(p.sources, files...)
	for _, file := range files {
		s.hashes = append(s.hashes, work.Input{Name: filepath.Base(file.Path), Value: file.SHA256})
	}
	s.unit = &work.Unit{
		Stage: work.Ingest, Name: s.name, Local: true,
		Inputs: append([]work.Input{setting("subject", s.name)}, s.hashes...),
		Run:    func(context.Context, work.Lookup) ([]byte, error) { return s.ingest(folder, files) },
	}
	s.matrix = sync.OnceValue(func() datasets.Sets {
		if data, err := folder.Read(); err == nil {
			return data.Reveals
		}
		return datasets.Sets{}
	})
	s.data.make = func(result work.Lookup) (*datasets.Subject, error) {
		stored, err := result(s.unit)
		if err != nil {
			return nil, err
		}
		return datasets.UnmarshalSubject(stored)
	}
	p.subjects[folder.Shown] = s
	return s, nil
}

func (s *subject) ingest(folder subjects.Folder, files []work.Source) ([]byte, error) {
	data, err := folder.Read()
	if err != nil {
		return nil, err
	}
	if now, err := sources.OfSubject(folder); err != nil || !slices.Equal(now, files) {
		return nil, changedError(folder.Shown)
	}
	if s.Suite.Blocks > 0 && data.Suite.Blocks == 0 {
		return nil, input.Errorf(folder.Shown, 0, "no test in its coverage.txt covers anything: remove the file")
	}
	return data.MarshalArrow()
}

// addFile records a file that stands alone as a source, and returns its hash.
func (p *planner) addFile(path string) (string, error) {
	source, err := sources.OfFile(path)
	if err == nil {
		p.sources = sources.Add(p.sources, source)
	}
	return source.SHA256, err
}

// sameFaults reports whether two subjects have the same fault matrix, however
// each is stored. It reads them only if they look like copies.
func (s *subject) sameFaults(other *subject) bool {
	const outcomes = 0 // the first of a subject's files
	switch {
	case len(s.hashes) == 0:
		return false
	case slices.Contains(other.hashes, s.hashes[outcomes]):
		return true
	case s.name != other.name && (s.Suite.Size == 0 || s.Suite.Size != other.Suite.Size):
		return false
	}
	a, b := s.matrix(), other.matrix()
	return slices.Equal(a.Offsets, b.Offsets) && slices.Equal(a.Members, b.Members)
}

// changedError keeps new content from being cached under the old content's key.
func changedError(path string) error {
	return input.Errorf(path, 0, "changed while it was being read: run again")
}
