// Package analysis turns what the stages computed into the result tables,
// with the paper's values beside ours and a verdict on each claim.
package analysis

import (
	"math"
	"slices"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/experiments/stream"
	"onoff/experiments/trial"
	"onoff/figures/results"
	"onoff/pipeline/config"
)

// A Study is everything that one run computed.
type Study struct {
	Experiments []Experiment // the config itself, then its readings and swept values
	History     []Past

	learning results.Set
}

// An Experiment is the outcome of a config or of one of its variants.
type Experiment struct {
	config.Variant
	Targets []*Target
}

// A Past is one program of the history.
type Past struct {
	Name    string
	Subject *datasets.Subject // nil for a real log
	Metrics []datasets.Metric
	Draws   []*datasets.Log
}

// A Target is a subject and how each strategy did on it.
type Target struct {
	*datasets.Subject
	Budget     int
	Techniques []string
	Notes      []string
	History    []string                            // the programs learned from
	Distances  []float64                           // of each of those; nil without static metrics
	Choices    map[session.Timing][]offline.Choice // by features, then draw
	Runs       []Run
}

// A Run is one strategy's sessions on one target.
type Run struct {
	strategy.Strategy
	*trial.Outcome
}

// AddLearning takes in what CrossValidation or CrossPrediction returned.
func (s *Study) AddLearning(tables results.Set) {
	for _, t := range tables {
		if known := s.learning.Table(t.Name); known != nil {
			known.Append(t)
		} else {
			s.learning = append(s.learning, t)
		}
	}
}

// Tables returns the result tables that have rows, and claims in any case.
func (s *Study) Tables() results.Set {
	s.addPaperValues()
	base := s.base()
	all := slices.Concat(s.learning, s.ranks(), results.Set{
		s.subjects(), s.distances(), s.historyCurves(), s.choices(), s.infoGainRanking(),
		base.strategies(), base.curves(), base.comparisons(), base.faultChances(), base.allocation(), base.alpha(),
		s.readings(), s.sweep(), s.goals(), s.notes(), s.numbers(),
	})
	all = slices.DeleteFunc(all, func(t *results.Table) bool { return t.Len() == 0 })
	return append(all, s.claimsTable())
}

func (s *Study) base() Experiment { return s.Experiments[0] }

// paper returns the printed values, of which there may be none.
func (s *Study) paper() config.Paper {
	if paper := s.base().Config.Paper; paper != nil {
		return *paper
	}
	return config.Paper{}
}

// printed reads 0, which a config gives for a value that it lacks, as undefined.
func printed(value float64) float64 {
	if value == 0 {
		return math.NaN()
	}
	return value
}

func (e Experiment) target(name string) *Target {
	for _, t := range e.Targets {
		if t.Name == name {
			return t
		}
	}
	return nil
}

func (t *Target) run(name string) (Run, bool) {
	for _, r := range t.Runs {
		if r.Name == name {
			return r, true
		}
	}
	return Run{}, false
}

// less compares two runs. A pair's resampling is the same in every table that shows it.
func (e Experiment) less(t *Target, a, b Run, measure string) trial.Difference {
	key := stream.Seed(e.Config.Seed).For("resampling", t.Name, min(a.Name, b.Name), max(a.Name, b.Name), measure)
	return a.Less(b.Outcome, measure, key)
}

// saving is the run's saving over On-Off, or NaN if that did not run.
func (t *Target) saving(r Run) float64 {
	reference, ok := t.run(strategy.OnOff)
	if !ok {
		return math.NaN()
	}
	return r.Saving(reference.Outcome, r.Pace(len(t.Techniques)))
}
