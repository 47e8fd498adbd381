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
	for technique, union := range s.Pools[source.Name] {
		o.Pools[o.spelling(technique)] = union
	}
	if o.suite, err = o.redefine(source.Suite); err != nil {
		return nil, s.Errorf("pools."+source.Name, "%s: %v", source.Name, err)
	}
	return o, nil
}

// open returns the subject that the config names at path.
func (s *Study) open(files *sources.Set, path, name string) (*outline, error) {
	folder, err := s.OpenSubject(name)
	if err != nil {
		return nil, s.Errorf(path, "%v", err)
	}
	return s.outline(files, folder)
}

// spelling returns the subject's own spelling of a technique's name.
func (o *outline) spelling(technique string) string {
	if pool := o.source.Suite.FindPool(technique); pool >= 0 {
		return o.source.Suite.Pools[pool].Name
	}
	return datasets.TechniqueName(technique)
}

// require returns the techniques that the config lists at path, all of which must be able to run.
func (s *Study) require(o *outline, path string, written []string) ([]string, error) {
	var names []string
	for i, name := range written {
		name = o.spelling(name)
		if reason := session.Unsupported(&o.suite, name); reason != nil {
			return nil, s.Errorf(fmt.Sprintf("%s.%d", path, i), "technique %q cannot run on %s: %v", name, o.source.Name, reason)
		}
		if slices.Contains(names, name) {
			return nil, s.Errorf(fmt.Sprintf("%s.%d", path, i), "technique %q is listed twice", name)
		}
		names = append(names, name)
	}
	return names, nil
}
