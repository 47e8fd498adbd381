package stages

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/experiments/stream"
	"onoff/experiments/trial"
	"onoff/figures/results"
	"onoff/pipeline/config"
	"onoff/pipeline/work"
)

// A run is one strategy's repetitions on one target, as a unit for each batch.
type run struct {
	strategy strategy.Strategy
	batches  []trial.Batch
	units    []*work.Unit
	trial    shared[*trial.Trial]
	finished atomic.Int64 // batches, in this process
}

func (p *planner) run(cfg *config.Config, t *target, s strategy.Strategy) *run {
	techniques, pools := t.techniques, slices.Sorted(maps.Keys(t.pools))
	if s.Kind == strategy.OneTechnique {
		techniques, pools = []string{s.Name}, []string{s.Name}
	}
	inputs := append(t.poolSettings(pools), setting("seed", cfg.Seed), setting("strategy", s.Name),
		setting("budget", t.budget), setting("techniques", techniques))
	inputs = append(inputs, setting("parameters", fmt.Sprintf("%+v", s.Parameters(cfg.Parameters))))
	var choices []*choice
	if s.History != strategy.IgnoresHistory {
		choices = t.choices
	}
	needs := []*work.Unit{t.unit}
	for _, c := range choices {
		needs = append(needs, c.unit)
	}
	id := identity(append(slices.Clone(inputs), setting("repetitions", cfg.Repetitions)), needs)
	if known, ok := p.runs[id]; ok {
		return known
	}
	r := &run{strategy: s, batches: trial.Batches(cfg.Repetitions, max(len(choices), 1))}
	r.trial.make = func(result work.Lookup) (*trial.Trial, error) { return prepare(result, cfg, t, s, techniques) }
	for _, batch := range r.batches {
		var c *choice
		if len(choices) > 0 {
			c = choices[max(batch.History, 0)]
		}
		r.units = append(r.units, r.batchUnit(t, inputs, batch, c))
	}
	p.runs[id] = r
	return r
}

func prepare(result work.Lookup, cfg *config.Config, t *target, s strategy.Strategy, names []string) (*trial.Trial, error) {
	data, techniques, err := t.load(result, names)
	if err != nil {
		return nil, err
	}
	seed := stream.Seed(cfg.Seed)
	start := s.For(data, strategy.Setting{
		Techniques: techniques, Cost: session.Executions, Budget: float64(t.budget), Parameters: cfg.Parameters,
		Stream: seed.For("prepare", t.name, s.Name),
	})
	return &trial.Trial{
		Subject: data, Techniques: techniques, Budget: t.budget, Pace: s.Pace(len(techniques)),
		Start: start, Stream: seed.For("session", t.name, s.Name),
	}, nil
}

// batchUnit plans one batch. Its choice is nil if the strategy has no history.
func (r *run) batchUnit(t *target, inputs []work.Input, batch trial.Batch, c *choice) *work.Unit {
	needs := []*work.Unit{t.unit}
	if c != nil {
		needs = append(append(needs, c.unit), c.units...)
	}
	repetitions := fmt.Sprintf("%d from %d by %d", batch.Count, batch.First+1, batch.Stride)
	simulate := func(ctx context.Context, result work.Lookup) ([]byte, error) {
		prepared, err := r.trial.get(result)
		var prior *offline.Prior
		if err == nil && c != nil {
			prior, err = c.prior.get(result)
		}
		if err != nil {
			return nil, err
		}
		tables, err := prepared.Run(ctx, batch, prior)
		if err != nil {
			return nil, err
		}
		if int(r.finished.Add(1)) == len(r.batches) {
			r.trial.forget() // a prepared strategy can be large
		}
		return tables.Marshal()
	}
	return &work.Unit{
		Stage: "simulate", Name: fmt.Sprintf("%s %s from repetition %d", t.name, r.strategy.Name, batch.First+1),
		Inputs: append(slices.Clone(inputs), setting("repetitions", repetitions)), Needs: needs, Run: simulate,
	}
}

// outcome sums up the run's batches, holding one at a time.
func (r *run) outcome(result work.Lookup) (*trial.Outcome, error) {
	outcome := trial.NewOutcome(r.batches)
	for i, unit := range r.units {
		tables, err := tablesOf(result, unit)
		if err != nil {
			return nil, err
		}
		outcome.Add(r.batches[i], tables)
	}
	return outcome, nil
}

func tablesOf(result work.Lookup, unit *work.Unit) (results.Set, error) {
	stored, err := result(unit)
	if err != nil {
		return nil, err
	}
	return results.UnmarshalSet(stored)
}
