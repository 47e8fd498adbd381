package stages

import (
	"fmt"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/internal/input"
	"onoff/pipeline/config"
)

// An experiment is a config, or one of its variants, with its names resolved.
type experiment struct {
	config.Variant
	history []*past
	draws   int
	targets []*target
}

// A target is one [[target]] and the strategies that run on it.
type target struct {
	bench
	budget     int
	techniques []string
	history    []*past  // the experiment's, less any of this same program
	notes      []string // what was left out, and why
	runs       []*run
	choices    []*choice // by draw; none without a history
}

func (p *planner) experiment(variant config.Variant) (*experiment, error) {
	e := &experiment{Variant: variant}
	if len(e.Config.Targets) == 0 {
		return nil, e.Config.Errorf("target", "there is nothing to run: add a [[target]] with a subject and a budget")
	}
	var err error
	if e.history, e.draws, err = p.history(e.Config); err != nil {
		return nil, err
	}
	for i, entry := range e.Config.Targets {
		path := fmt.Sprintf("target.%d", i)
		t, err := p.target(e, path, entry)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(e.targets, func(other *target) bool { return other.name == t.name }) {
			return nil, e.Config.Errorf(path, "two targets are named %q; to compare budgets, use [sweep]", t.name)
		}
		e.targets = append(e.targets, t)
	}
	return e, e.checkPools()
}

func (p *planner) target(e *experiment, path string, entry config.Target) (*target, error) {
	cfg := e.Config
	b, err := p.bench(cfg, path+".subject", entry.Subject)
	if err != nil {
		return nil, err
	}
	t := &target{bench: b, budget: entry.Budget, history: historyFor(b.subject, e.history)}
	for _, h := range e.history {
		// With several targets, each serving as the others' history is the design.
		if !slices.Contains(t.history, h) && (len(cfg.Targets) == 1 || h.simulated != b.subject) {
			t.notes = append(t.notes, fmt.Sprintf("%s was left out of the history of %s: it has the target's own faults.", h.name, t.name))
		}
	}
	if err := t.resolveTechniques(cfg, path, entry); err != nil {
		return nil, err
	}
	strategies, err := t.resolveStrategies(cfg)
	if err != nil {
		return nil, err
	}
	if err := checkSelection(cfg, t.history, t.Metrics); err != nil {
		return nil, err
	}
	t.choices = p.choicesFor(e, t, cfg.Settings)
	for _, s := range strategies {
		t.runs = append(t.runs, p.run(cfg, t, s))
	}
	return t, nil
}

func (t *target) resolveTechniques(cfg *config.Config, path string, entry config.Target) (err error) {
	switch {
	case entry.Techniques != nil:
		t.techniques, err = t.require(cfg, path+".techniques", entry.Techniques)
	case cfg.Techniques != nil:
		t.techniques, err = t.require(cfg, "techniques", cfg.Techniques)
	default:
		t.techniques = session.Defaults(&t.outline)
		for _, name := range []string{session.Coverage, session.Robustness} {
			if reason := session.Unsupported(&t.outline, name); reason != nil {
				t.notes = append(t.notes, fmt.Sprintf("The technique %s was left out on %s: %v.", name, t.name, reason))
			}
		}
	}
	return err
}

// require returns the techniques that the config lists at path, all of which must be able to run.
func (b bench) require(cfg *config.Config, path string, written []string) ([]string, error) {
	var names []string
	for i, name := range written {
		name = b.spelling(name)
		if reason := session.Unsupported(&b.outline, name); reason != nil {
			return nil, cfg.Errorf(fmt.Sprintf("%s.%d", path, i), "technique %q cannot run on %s: %v", name, b.name, reason)
		}
		if slices.Contains(names, name) {
			return nil, cfg.Errorf(fmt.Sprintf("%s.%d", path, i), "technique %q is listed twice", name)
		}
		names = append(names, name)
	}
	return names, nil
}

func (t *target) resolveStrategies(cfg *config.Config) ([]strategy.Strategy, error) {
	if cfg.Strategies == nil {
		return t.defaultStrategies(), nil
	}
	var strategies []strategy.Strategy
	for i, name := range cfg.Strategies {
		path := fmt.Sprintf("strategies.%d", i)
		s := strategy.Find(name)
		if s.Kind == strategy.OneTechnique {
			s = strategy.Find(t.spelling(name))
		}
		known := slices.Concat(strategy.Names(), session.Supported(&t.outline), []string{session.Coverage, session.Robustness})
		if !slices.Contains(known, s.Name) && t.outline.FindPool(name) < 0 {
			return nil, cfg.Errorf(path, "%q is neither a strategy nor a pool of %s; the nearest known name is %q (strategies: %s)",
				name, t.name, input.Nearest(name, known), strings.Join(strategy.Names(), ", "))
		}
		if reason := s.Unsupported(&t.outline, len(t.history) > 0); reason != nil {
			return nil, cfg.Errorf(path, "strategy %q cannot run on %s: %v", name, t.name, reason)
		}
		if slices.ContainsFunc(strategies, func(other strategy.Strategy) bool { return other.Name == s.Name }) {
			return nil, cfg.Errorf(path, "strategy %q is listed twice", s.Name)
		}
		strategies = append(strategies, s)
	}
	return strategies, nil
}

// defaultStrategies returns those of the paper's strategies that can run.
func (t *target) defaultStrategies() []strategy.Strategy {
	names := []string{strategy.OnOff}
	for _, technique := range t.techniques {
		if strategy.Find(technique).Kind != strategy.OneTechnique {
			t.notes = append(t.notes, fmt.Sprintf("The pool %s of %s was not run alone: a strategy has that name.", technique, t.name))
		} else {
			names = append(names, technique)
		}
	}
	var strategies []strategy.Strategy
	for _, name := range append(names, strategy.AllRan, strategy.Full, strategy.PureOnline, strategy.PureOffline) {
		s := strategy.Find(name)
		if reason := s.Unsupported(&t.outline, len(t.history) > 0); reason != nil {
			t.notes = append(t.notes, fmt.Sprintf("The strategy %s was left out on %s: %v.", name, t.name, reason))
		} else {
			strategies = append(strategies, s)
		}
	}
	return strategies
}

func checkSelection(cfg *config.Config, history []*past, target []datasets.Metric) error {
	switch {
	case cfg.Selection != offline.Zimmermann:
		return nil
	case len(history) < offline.MinZimmermannPrograms:
		return cfg.Errorf("selection", "Zimmermann's procedure needs at least %d history programs besides the target, not %d",
			offline.MinZimmermannPrograms, len(history))
	case distancesTo(target, history) == nil:
		return cfg.Errorf("selection", "%v", offline.ErrNoDistances)
	}
	return nil
}

// distancesTo returns each past program's distance from the target, or nil if there are none to be had.
func distancesTo(target []datasets.Metric, history []*past) []float64 {
	programs := [][]datasets.Metric{target}
	for _, h := range history {
		programs = append(programs, h.metrics)
	}
	if distances := offline.Distances(programs); distances != nil {
		return distances[0][1:]
	}
	return nil
}
