package benchmark

import (
	"fmt"
	"maps"
	"slices"

	"onoff/datasets"
	"onoff/datasets/subjects"
	"onoff/experiments/session"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// A Subject is a subject as one config sees it, in the form that a task holds.
type Subject struct {
	Data  work.Ref[sources.Data]
	Pools map[string][]string // the config's changes, by technique
}

// Load returns the subject with the config's changes.
func (s Subject) Load(c *work.Context) (*datasets.Subject, error) {
	data := s.Data.Get(c).Subject
	var err error
	data.Suite, err = s.redefine(data.Suite)
	return data, err
}

// redefine makes the config's changes, each from the subject's own pools.
func (s Subject) redefine(suite datasets.Suite) (datasets.Suite, error) {
	changed := suite
	for _, technique := range slices.Sorted(maps.Keys(s.Pools)) {
		pool, err := session.Union(&suite, technique, s.Pools[technique])
		if err != nil {
			return suite, err
		}
		changed = session.WithPool(changed, pool)
	}
	return changed, nil
}

// forTechniques drops the changes to other pools, so that they do not enter a key.
func (s Subject) forTechniques(techniques []string) Subject {
	s.Pools = maps.Clone(s.Pools)
	maps.DeleteFunc(s.Pools, func(technique string, _ []string) bool { return !slices.Contains(techniques, technique) })
	return s
}

// An outline is what planning knows of a subject.
type outline struct {
	Subject
	source *sources.Subject
	suite  datasets.Suite // its pools, with the config's changes
}

func (s *Study) outline(files *sources.Set, folder subjects.Folder) (*outline, error) {
	source, err := files.Subject(folder)
	if err != nil {
		return nil, err
	}
	o := &outline{Subject: Subject{source.Data, map[string][]string{}}, source: source}
	if s.MergeDuplicates {
		o.Data = work.AddLocal("merge", source.Name, mergeDuplicates{source.Data})
	}
	for technique, union := range s.Pools[source.Name] {
		o.Pools[o.spelling(technique)] = union
	}
	if o.suite, err = o.redefine(source.Suite); err != nil {
		return nil, s.Errorf("pools."+source.Name, "%s: %v", source.Name, err)
	}
	return o, nil
}

// open returns the subject that the config names at path, or all that a pattern matches.
func (s *Study) open(files *sources.Set, path, name string) ([]*outline, error) {
	folders, err := s.OpenSubjects(name)
	if err != nil {
		return nil, s.Errorf(path, "%v", err)
	}
	outlines := make([]*outline, len(folders))
	for i, folder := range folders {
		if outlines[i], err = s.outline(files, folder); err != nil {
			return nil, err
		}
	}
	return outlines, nil
}

// matrix plans the subject without its coverage.
func (o *outline) matrix() work.Ref[sources.Data] {
	if o.suite.Blocks == 0 {
		return o.Data
	}
	return work.AddLocal("matrix", o.source.Name, dropCoverage{o.Data})
}

type dropCoverage struct{ Subject work.Ref[sources.Data] }

func (t dropCoverage) Run(c *work.Context) (sources.Data, error) {
	data := t.Subject.Get(c)
	data.Suite.Blocks, data.Suite.BlockSizes, data.Suite.Covers = 0, nil, datasets.Sets{}
	return data, nil
}

// mergeDuplicates counts as one the faults that exactly the same tests reveal.
type mergeDuplicates struct{ Subject work.Ref[sources.Data] }

func (t mergeDuplicates) Run(c *work.Context) (sources.Data, error) {
	whole := t.Subject.Get(c)
	return sources.Data{Subject: whole.MergeDuplicateFaults()}, nil
}

// spelling returns the subject's own spelling of a technique's name.
func (o *outline) spelling(technique string) string {
	if pool := o.source.Suite.FindPool(technique); pool >= 0 {
		return o.source.Suite.Pools[pool].Name
	}
	return datasets.TechniqueName(technique)
}

// A lack is something that a config asks for and one subject does not have.
// It is an error only if no other subject has it.
type lack struct {
	error
	reason string
}

func (l lack) Unwrap() error { return l.error }

// require returns the techniques that the config lists at path, or a lack if one cannot run.
func (s *Study) require(o *outline, path string, written []string) ([]string, error) {
	var names []string
	for i, name := range written {
		name = o.spelling(name)
		if reason := session.Unsupported(&o.suite, name); reason != nil {
			return nil, lack{
				s.Errorf(fmt.Sprintf("%s.%d", path, i), "technique %q cannot run on %s: %v", name, o.source.Name, reason),
				"the technique " + name + " cannot run there",
			}
		}
		if slices.Contains(names, name) {
			return nil, s.Errorf(fmt.Sprintf("%s.%d", path, i), "technique %q is listed twice", name)
		}
		names = append(names, name)
	}
	return names, nil
}

// requireCost returns a lack if the subject's tests cannot be charged as the config says.
func (s *Study) requireCost(o *outline) error {
	if reason := s.Cost.Unsupported(&o.suite); reason != nil {
		return lack{s.Errorf("cost", "cost %q cannot be charged on %s: %v", s.Cost, o.source.Name, reason), "the run times of the tests are not known"}
	}
	return nil
}
