package stages

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/stream"
	"onoff/internal/publish"
	"onoff/pipeline/config"
	"onoff/pipeline/work"
)

// A program is one draw of a past session, ready to be learned from. Sharing
// it saves cross-validating again for each target that is nearest to it.
type program struct {
	shared[*offline.Program]
	splits stream.Key
}

func learningSettings(seed int64, s offline.Settings) []work.Input {
	return []work.Input{
		setting("seed", seed), setting("features", s.Features), setting("learners", s.Learners),
		setting("splits", s.Splits), setting("train_share", s.TrainShare), setting("significance", s.Significance),
	}
}

func metricsSetting(of string, metrics []datasets.Metric) work.Input {
	return work.Input{Name: "metrics of " + of, Value: publish.Hash(fmt.Appendf(nil, "%#v", metrics))}
}

func (p *planner) program(seed int64, h *past, draw int, settings offline.Settings) *program {
	id := identity(append(learningSettings(seed, settings), setting("draw", draw)), []*work.Unit{h.unit})
	if _, ok := p.programs[id]; !ok {
		g := &program{splits: stream.Seed(seed).For("splits", h.name).Nth(draw)}
		g.make = func(result work.Lookup) (*offline.Program, error) {
			log, err := h.log(result, strconv.Itoa(draw))
			if err != nil {
				return nil, err
			}
			return offline.NewProgram(log, h.metrics, settings, g.splits), nil
		}
		p.programs[id] = g
	}
	return p.programs[id]
}

// A record is one draw of a target's whole history.
type record struct {
	programs []*program
	units    []*work.Unit // that the programs come from
}

func (p *planner) record(seed int64, history []*past, draw int, settings offline.Settings) record {
	var r record
	for _, h := range history {
		r.programs, r.units = append(r.programs, p.program(seed, h, draw, settings)), append(r.units, h.unit)
	}
	return r
}

func (r record) load(result work.Lookup) ([]*offline.Program, error) {
	programs := make([]*offline.Program, len(r.programs))
	for i, g := range r.programs {
		var err error
		if programs[i], err = g.get(result); err != nil {
			return nil, err
		}
	}
	return programs, nil
}

// A choice is the program and learner that one draw of the history gives a target.
type choice struct {
	record
	unit  *work.Unit
	prior shared[*offline.Prior]
}

// choicesFor returns the target's choice for each draw of its history.
func (p *planner) choicesFor(e *experiment, t *target, settings offline.Settings) []*choice {
	draws := min(len(t.history), 1)
	if slices.ContainsFunc(t.history, func(h *past) bool { return h.simulated != nil }) {
		draws = e.draws
	}
	choices := make([]*choice, draws)
	for draw := range choices {
		choices[draw] = p.choice(e.Config, t.name, t.Metrics, t.history, draw, settings)
	}
	return choices
}

func (p *planner) choice(cfg *config.Config, target string, metrics []datasets.Metric, history []*past, draw int, settings offline.Settings) *choice {
	c := &choice{record: p.record(cfg.Seed, history, draw, settings)}
	inputs := append(learningSettings(cfg.Seed, settings), setting("draw", draw),
		setting("selection", cfg.Selection), setting("learner", cfg.Learner), metricsSetting("the target", metrics))
	for _, h := range history {
		inputs = append(inputs, metricsSetting(h.name, h.metrics))
	}
	id := identity(inputs, c.units)
	if known, ok := p.choices[id]; ok {
		return known
	}
	c.unit = &work.Unit{
		Stage: "choose", Name: fmt.Sprintf("%s %s %s history %d", target, cfg.Selection, settings.Features, draw+1),
		Inputs: inputs, Needs: c.units,
		Run: func(_ context.Context, result work.Lookup) ([]byte, error) {
			programs, err := c.load(result)
			if err != nil {
				return nil, err
			}
			chosen, err := cfg.Choose(metrics, programs)
			if err != nil {
				return nil, err
			}
			return json.Marshal(chosen)
		},
	}
	c.prior.make = c.newPrior
	p.choices[id] = c
	return c
}

func (c *choice) chosen(result work.Lookup) (chosen offline.Choice, err error) {
	stored, err := result(c.unit)
	if err == nil {
		err = json.Unmarshal(stored, &chosen)
	}
	return chosen, err
}

func (c *choice) newPrior(result work.Lookup) (*offline.Prior, error) {
	chosen, err := c.chosen(result)
	if err != nil {
		return nil, err
	}
	programs, err := c.load(result)
	if err != nil {
		return nil, err
	}
	return offline.NewPrior(programs, chosen)
}
