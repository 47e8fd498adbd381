package benchmark

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/internal/input"
	"onoff/pipeline"
	"onoff/pipeline/sources"
)

// A Plan is a study with its names resolved and its sessions planned.
type Plan struct {
	Study   *Study
	History []Past
	Targets []Target

	history []pastEntry
	targets []*target
}

// A Target is a subject on which the strategies are compared, in the form that a task holds.
type Target struct {
	Name       string
	Subject    Subject
	Seed       int64
	Budget     int
	Techniques []string
	Metrics    []datasets.Metric
	History    []int    // the past programs that it learns from
	Notes      []string // what was left out, and why
	Runs       []Run
}

// target is a Target with what only planning needs.
type target struct {
	Target
	outline    *outline
	learning   learningTarget
	strategies []strategy.Strategy
}

// Plan implements pipeline.Study.
func (s *Study) Plan(files *sources.Set) (pipeline.Plan, error) { return s.PlanSessions(files, 0) }

// PlanSessions resolves the config's names and plans every session. If
// checkpoint is above 0, sessions also count the faults that they find after
// that share of the budget.
func (s *Study) PlanSessions(files *sources.Set, checkpoint float64) (*Plan, error) {
	if len(s.Targets) == 0 {
		return nil, s.Errorf("target", "there is nothing to run: add a [[target]] with a subject and a budget")
	}
	p, err := s.newPlan(files)
	if err != nil {
		return nil, err
	}
	for i, entry := range s.Targets {
		if err := p.addTarget(files, fmt.Sprintf("target.%d", i), entry); err != nil {
			return nil, err
		}
	}
	for i, prior := range p.Priors(s.Features) {
		t := p.targets[i]
		for _, each := range t.strategies {
			t.Runs = append(t.Runs, p.planRun(t, each, prior, checkpoint))
		}
		p.Targets = append(p.Targets, t.Target)
	}
	return p, p.checkPools()
}

func (s *Study) newPlan(files *sources.Set) (*Plan, error) {
	history, err := s.planHistory(files)
	p := &Plan{Study: s, history: history}
	for _, h := range history {
		p.History = append(p.History, h.Past)
	}
	return p, err
}

func (p *Plan) addTarget(files *sources.Set, path string, entry TargetEntry) error {
	s := p.Study
	subject, err := s.open(files, path+".subject", entry.Subject)
	if err != nil {
		return err
	}
	t := &target{outline: subject, learning: p.learningTarget(subject)}
	t.Target = Target{
		Name: subject.source.Name, Subject: subject.Subject, Seed: s.Seed, Budget: entry.Budget,
		Metrics: subject.source.Metrics, History: t.learning.history(len(p.History)),
	}
	if slices.ContainsFunc(p.targets, func(other *target) bool { return other.Name == t.Name }) {
		return s.Errorf(path, "two targets are named %q; to compare budgets, use [sweep]", t.Name)
	}
	for _, i := range t.learning.Without {
		// With several targets, each serving as the others' history is the design.
		if h := p.history[i]; len(s.Targets) == 1 || h.simulated.source != subject.source {
			t.note("%s was left out of the history of %s: it has the target's own faults.", h.Name, t.Name)
		}
	}
	p.targets = append(p.targets, t)
	if err := s.resolveTechniques(t, path, entry); err != nil {
		return err
	}
	return cmp.Or(s.resolveStrategies(t), p.checkSelection(t.learning))
}

func (t *target) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// learningTarget leaves out the sessions that would show a strategy the target's own faults.
func (p *Plan) learningTarget(subject *outline) learningTarget {
	l := learningTarget{Metrics: subject.source.Metrics}
	for i, h := range p.history {
		if h.simulated != nil && h.simulated.source.SameFaults(subject.source) {
			l.Without = append(l.Without, i)
		}
	}
	return l
}

func (s *Study) resolveTechniques(t *target, path string, entry TargetEntry) (err error) {
	switch {
	case entry.Techniques != nil:
		t.Techniques, err = s.require(t.outline, path+".techniques", entry.Techniques)
	case s.Techniques != nil:
		t.Techniques, err = s.require(t.outline, "techniques", s.Techniques)
	default:
		t.Techniques = session.Defaults(&t.outline.suite)
		for _, name := range []string{session.Coverage, session.Robustness} {
			if reason := session.Unsupported(&t.outline.suite, name); reason != nil {
				t.note("The technique %s was left out on %s: %v.", name, t.Name, reason)
			}
		}
	}
	return err
}

func (s *Study) resolveStrategies(t *target) error {
	if s.Strategies == nil {
		t.addDefaultStrategies()
	}
	suite := &t.outline.suite
	for i, name := range s.Strategies {
		path := fmt.Sprintf("strategies.%d", i)
		found := strategy.Find(name)
		if found.Kind == strategy.OneTechnique {
			found = strategy.Find(t.outline.spelling(name))
		}
		known := slices.Concat(strategy.Names(), session.Supported(suite), []string{session.Coverage, session.Robustness})
		if !slices.Contains(known, found.Name) && suite.FindPool(name) < 0 {
			return s.Errorf(path, "%q is neither a strategy nor a pool of %s; the nearest known name is %q (strategies: %s)",
				name, t.Name, input.Nearest(name, known), strings.Join(strategy.Names(), ", "))
		}
		if reason := found.Unsupported(suite, len(t.History) > 0); reason != nil {
			return s.Errorf(path, "strategy %q cannot run on %s: %v", name, t.Name, reason)
		}
		if slices.ContainsFunc(t.strategies, func(other strategy.Strategy) bool { return other.Name == found.Name }) {
			return s.Errorf(path, "strategy %q is listed twice", found.Name)
		}
		t.strategies = append(t.strategies, found)
	}
	return nil
}

// addDefaultStrategies adds each technique alone and the ways to combine them, as far as they can run.
func (t *target) addDefaultStrategies() {
	names := []string{strategy.OnOff}
	for _, technique := range t.Techniques {
		if strategy.Find(technique).Kind != strategy.OneTechnique {
			t.note("The pool %s of %s was not run alone: a strategy has that name.", technique, t.Name)
		} else {
			names = append(names, technique)
		}
	}
	for _, name := range append(names, strategy.AllRan, strategy.Full, strategy.PureOnline, strategy.PureOffline) {
		found := strategy.Find(name)
		if reason := found.Unsupported(&t.outline.suite, len(t.History) > 0); reason != nil {
			t.note("The strategy %s was left out on %s: %v.", name, t.Name, reason)
		} else {
			t.strategies = append(t.strategies, found)
		}
	}
}

// checkPools refuses changes to pools that no session would draw from.
func (p *Plan) checkPools() (err error) {
	s, subjects, used := p.Study, map[string]*outline{}, map[string][]string{}
	for _, h := range p.history {
		if h.simulated != nil {
			subjects[h.Name], used[h.Name] = h.simulated, h.techniques
		}
	}
	for _, t := range p.targets {
		subjects[t.Name], used[t.Name] = t.outline, slices.Concat(used[t.Name], t.Techniques, s.Strategies)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Pools)) {
		subject, ok := subjects[name]
		if !ok {
			return s.Known("pools."+name, "a subject of this experiment", name, slices.Sorted(maps.Keys(subjects)))
		}
		techniques := slices.Compact(slices.Sorted(slices.Values(append(session.Supported(&subject.source.Suite), used[name]...))))
		for _, technique := range slices.Sorted(maps.Keys(s.Pools[name])) {
			path := "pools." + name + "." + technique
			if len(s.Pools[name][technique]) == 0 {
				return s.Errorf(path, "%s must list at least one pool", technique)
			}
			err = cmp.Or(err, s.Known(path, "a technique in use", subject.spelling(technique), techniques))
		}
	}
	return err
}
