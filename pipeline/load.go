package pipeline

import (
	"onoff/pipeline/config"
	"onoff/pipeline/work"
)

// Load plans the experiment of a config file or bundled name, with overrides
// given as KEY=VALUE. It writes nothing. The New of each kind must return a [Study].
func Load(kinds []config.Kind, nameOrPath string, sets []string) (*Experiment, error) {
	go codeIdentity() //nolint:errcheck // a head start: newExperiment asks again
	return newExperiment(config.Load(kinds, nameOrPath, sets))
}

// restore plans an experiment again from its resolved config.
func restore(kinds []config.Kind, resolved, name, dir string) (*Experiment, error) {
	return newExperiment(config.Restore(kinds, []byte(resolved), name, dir))
}

func newExperiment(settings config.Settings, err error) (*Experiment, error) {
	if err != nil {
		return nil, err
	}
	cfg := settings.Common()
	e := &Experiment{name: cfg.Name, seed: cfg.Seed, dir: cfg.Dir, resolved: config.Resolve(settings), slurm: cfg.Slurm}
	if e.plan, err = PlanWork(settings.(Study)); err != nil {
		return nil, err
	}
	if e.code, err = codeIdentity(); err != nil {
		return nil, err
	}
	e.graph = work.NewGraph(e.plan, e.code)
	return e, nil
}
