package stages

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"onoff/experiments/learn"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/internal/input"
	"onoff/pipeline/config"
)

// known refuses a name at path that is not one of names. A slip there would
// otherwise make a setting do nothing, and a verdict look robust.
func (e *experiment) known(path, what, name string, names []string) error {
	if slices.Contains(names, name) {
		return nil
	}
	return e.Config.Errorf(path, "%q is not %s; the nearest is %q (of %s)", name, what, input.Nearest(name, names), strings.Join(names, ", "))
}

// checkPools refuses changes to pools that no session would draw from.
func (e *experiment) checkPools() (err error) {
	subjects, used := map[string]*subject{}, map[string][]string{}
	for _, h := range e.history {
		if h.simulated != nil {
			subjects[h.name], used[h.name] = h.simulated, h.techniques
		}
	}
	for _, t := range e.targets {
		subjects[t.name], used[t.name] = t.subject, slices.Concat(used[t.name], t.techniques, e.Config.Strategies)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Config.Pools)) {
		s, ok := subjects[name]
		if !ok {
			return e.known("pools."+name, "a subject of this experiment", name, slices.Sorted(maps.Keys(subjects)))
		}
		techniques := slices.Compact(slices.Sorted(slices.Values(append(session.Supported(&s.Suite), used[name]...))))
		for _, technique := range slices.Sorted(maps.Keys(e.Config.Pools[name])) {
			path := "pools." + name + "." + technique
			if len(e.Config.Pools[name][technique]) == 0 {
				return e.Config.Errorf(path, "%s must list at least one pool", technique)
			}
			err = cmp.Or(err, e.known(path, "a technique in use", s.spelling(technique), techniques))
		}
	}
	return err
}

// lacksSubjectOf reports whether a variant rereads the pools of the paper's
// target, which the user has replaced. The report says that it is not a target.
func (e *experiment) lacksSubjectOf(variant config.Variant) bool {
	paper := e.Config.Paper
	return paper != nil && variant.Config.Pools[paper.Target] != nil &&
		!slices.ContainsFunc(e.targets, func(t *target) bool { return t.name == paper.Target })
}

// checkExpectations refuses goals and printed values about things that do not exist.
func (e *experiment) checkExpectations() (err error) {
	if goals := e.Config.Goals; goals != nil {
		strategies := append(strategy.Names(), e.Config.Strategies...)
		err = e.known("goals.strategy", "a strategy", goals.Strategy, strategies)
		for _, name := range goals.RankBehind {
			err = cmp.Or(err, e.known("goals.rank_behind", "a strategy", name, strategies))
		}
	}
	if paper := e.Config.Paper; paper != nil {
		if paper.Learner != "" {
			err = cmp.Or(err, e.known("paper.learner", "a learner", paper.Learner, learn.Names()))
		}
		for _, metric := range paper.TopMetrics {
			err = cmp.Or(err, e.known("paper.top_metrics", "a dynamic metric", metric, session.MetricNames[:]))
		}
	}
	return err
}
