package benchmark

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/experiments/trial"
	"onoff/internal/table"
	"onoff/pipeline"
	"onoff/pipeline/sources"
	"onoff/pipeline/work"
)

// A Plan is a study with its names resolved and its sessions planned.
type Plan struct {
	Study   *Study
	History []Past
	Targets []Target
	// Strategies lists those that run on any target. Baseline is one of them.
	Strategies []string
	Baseline   string

	notes   []Note
	history []pastEntry
	targets []*target
}

// A Target is a subject on which the strategies are compared, in the form that a task holds.
type Target struct {
	Name, Group string
	Subject     Subject
	Matrix      work.Ref[sources.Data] // the subject without its coverage, which is most of it
	Seed        int64
	Cost        session.Cost
	Budget      Budget
	Techniques  []string
	Metrics     []datasets.Metric
	History     []int // the past programs that it learns from
	Runs        []Run
}

// target is a Target with what only planning needs.
type target struct {
	Target
	outline    *outline
	entry      int // its [[target]]
	notes      []Note
	learning   learningTarget
	strategies []strategy.Strategy
	own        []ownStrategy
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
	p := &Plan{Study: s}
	if err := p.planHistory(files); err != nil {
		return nil, err
	}
	if err := p.resolveTargets(files); err != nil {
		return nil, err
	}
	if err := p.resolveStrategies(); err != nil {
		return nil, err
	}
	if err := p.resolveOwn(files); err != nil {
		return nil, err
	}
	options := trial.Options{Checkpoint: checkpoint, SurvivalFaults: s.SurvivalFaults, Orders: s.ExportOrders}
	lessons := map[bool][]work.Ref[[]offline.Lesson]{true: p.Priors(s.Features), false: p.totals()} // by whether they have a model
	for i, t := range p.targets {
		for _, each := range t.strategies {
			t.Runs = append(t.Runs, p.planRun(t, each, lessons[each.UsesModel][i], options))
		}
		p.Targets, p.notes = append(p.Targets, t.Target), append(p.notes, t.notes...)
	}
	return p, p.checkPools()
}

// resolveTargets opens every target, and leaves out those that lack what the config asks for.
func (p *Plan) resolveTargets(files *sources.Set) error {
	s, named := p.Study, map[string]bool{}
	var all []*target
	for i, entry := range s.Targets {
		path := fmt.Sprintf("target.%d", i)
		subjects, err := s.open(files, path+".subject", entry.Subject)
		if err != nil {
			return err
		}
		for _, subject := range subjects {
			name := subject.source.Name
			if named[name] {
				return s.Errorf(path, "two targets are named %q; to compare budgets, use [sweep]", name)
			}
			named[name], all = true, append(all, &target{outline: subject, entry: i, Target: Target{
				Name: name, Group: entry.Group, Subject: subject.Subject, Matrix: subject.matrix(), Seed: s.Seed, Cost: s.Cost, Budget: entry.Budget, Metrics: subject.source.Metrics,
			}})
		}
	}
	p.shareGroups(all)
	var firstLack error
	for _, t := range all {
		p.separate(t)
		err := cmp.Or(s.requireCost(t.outline), s.resolveTechniques(t), p.checkSelection(t.learning))
		if lacking, ok := errors.AsType[lack](err); ok {
			firstLack, p.notes = cmp.Or(firstLack, err), append(p.notes, Notef("The comparison leaves out %s: %s.", t.Name, lacking.reason))
		} else if err != nil {
			return err
		} else {
			p.targets = append(p.targets, t)
		}
	}
	if len(p.targets) == 0 {
		return firstLack
	}
	return nil
}

// shareGroups gives a subject that is both a target and in the history the group
// that either entry names, and spells each group in one way.
func (p *Plan) shareGroups(targets []*target) {
	groups, spellings := map[*sources.Subject]string{}, map[string]string{}
	each := func(visit func(subject *outline, group *string)) {
		for _, t := range targets {
			visit(t.outline, &t.Group)
		}
		for i := range p.history {
			visit(p.history[i].simulated, &p.history[i].group)
		}
	}
	each(func(subject *outline, group *string) {
		key := table.Key(*group)
		spellings[key] = cmp.Or(spellings[key], *group)
		if *group = spellings[key]; subject != nil {
			groups[subject.source] = cmp.Or(groups[subject.source], *group)
		}
	})
	each(func(subject *outline, group *string) {
		if subject != nil {
			*group = cmp.Or(*group, groups[subject.source])
		}
	})
}

// separate leaves out of a target's history the sessions that would show a
// strategy its own faults: those of its group, and those on any copy of it.
func (p *Plan) separate(t *target) {
	t.learning.Metrics = t.Metrics
	for i, h := range p.history {
		ownGroup := t.Group != "" && h.group == t.Group
		if !ownGroup && (h.simulated == nil || !h.simulated.source.SameFaults(t.outline.source)) {
			continue
		}
		t.learning.Without = append(t.learning.Without, i)
		// That targets serve as each other's history is the design, and needs no note.
		if alone := len(p.Study.Targets) == 1 && !p.Study.IsPattern(p.Study.Targets[0].Subject); !ownGroup && (alone || h.simulated.source != t.outline.source) {
			t.notes = append(t.notes, Note{h.Name + " was left out of the history of ", t.Name, ": it has the target's own faults."})
		}
	}
	t.History = t.learning.history(len(p.history))
	t.learning.HasDistances = Distances(t.Metrics, p.History, t.History) != nil
}

func (s *Study) resolveTechniques(t *target) (err error) {
	switch entry := s.Targets[t.entry]; {
	case entry.Techniques != nil:
		t.Techniques, err = s.require(t.outline, fmt.Sprintf("target.%d.techniques", t.entry), entry.Techniques)
		if lacking, ok := errors.AsType[lack](err); ok && !s.IsPattern(entry.Subject) {
			return lacking.error // it was asked of this very subject
		}
	case s.Techniques != nil:
		t.Techniques, err = s.require(t.outline, "techniques", s.Techniques)
	default:
		t.Techniques = session.Defaults(&t.outline.suite)
		for _, name := range []string{session.Coverage, session.Robustness} {
			if session.Unsupported(&t.outline.suite, name) != nil {
				t.notes = append(t.notes, leftOut("technique", name, t.Name, whyNot(t.outline, name)))
			}
		}
	}
	return err
}

// whyNot says why a subject lacks a technique, in the same words for every subject.
func whyNot(o *outline, technique string) error {
	if technique == session.Coverage {
		return session.Unsupported(&o.suite, technique)
	}
	return errors.New("it has no test in a pool of that name")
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
