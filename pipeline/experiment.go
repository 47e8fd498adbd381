// Package pipeline carries out an experiment: it runs the units of its plan
// that are not cached, here or on Slurm, publishes their files with a manifest,
// and can check a published folder by computing it again.
package pipeline

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"onoff/internal/publish"
	"onoff/pipeline/config"
	"onoff/pipeline/slurm"
	"onoff/pipeline/work"
)

// An Experiment is a config with its plan.
type Experiment struct {
	name     string
	seed     int64
	dir      string // the config's Dir
	resolved []byte
	slurm    slurm.Settings
	plan     *work.Plan
	code     string
	graph    *work.Graph
}

// DefaultOut returns the output folder to use when none is named.
func (e *Experiment) DefaultOut() string { return filepath.Join("results", e.name) }

// inputDir returns the folder that the config's relative paths start from.
func (e *Experiment) inputDir() string {
	if e.dir == config.Bundled {
		return "."
	}
	return e.dir
}

func cacheOf(out string) work.Cache {
	return work.Cache{Dir: filepath.Join(out, publish.StateDir, "cache")}
}

// eachOutput visits the experiment's files in a fixed order, holding one unit's
// at a time. It passes over the units in skip.
func (e *Experiment) eachOutput(cache work.Cache, skip map[work.Key]bool, visit func(path string, content []byte) error) error {
	for _, unit := range e.plan.Outputs {
		key := e.graph.Key(unit)
		if skip[key] {
			continue
		}
		packed, err := cache.Get(key)
		if err != nil {
			return fmt.Errorf("reading %s: %w; run again to recompute it", e.graph.Node(key), err)
		}
		files, err := work.UnpackFiles(packed)
		if err != nil {
			return fmt.Errorf("%s: %w", e.graph.Node(key), err)
		}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if err := visit(path, files[path]); err != nil {
				return err
			}
		}
	}
	return nil
}
