package live

import (
	"context"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/figures/results"
	"onoff/internal/input"
	"onoff/internal/table"
)

// Allocate returns how many tests On-Off would draw from each technique next.
func Allocate(ctx context.Context, r *Request) (*results.Table, error) {
	techniques, err := r.techniques()
	if err != nil {
		return nil, err
	}
	if len(techniques) == 0 {
		return nil, input.Errorf("", 0, "name the session's techniques, as in --techniques random,coverage,robustness")
	}
	exhausted, err := r.exhausted(techniques)
	if err != nil {
		return nil, err
	}
	log, err := r.executions(techniques)
	if err != nil {
		return nil, err
	}
	parameters, prior := strategy.DefaultParameters(), (*offline.Prior)(nil)
	if r.Config != nil {
		parameters = r.Config.Parameters
		if prior, err = r.Config.LivePrior(ctx); err != nil {
			return nil, err
		}
	}
	advice := strategy.NewAllocator(techniques, parameters, prior, r.stream()).Advise(log, exhausted)

	t := results.New("next", results.Text("technique"), results.Int("tests"), results.Real("probability", 3),
		results.Real("alpha", 3), results.Int("iteration"), results.Int("allocated"), results.Int("done"))
	for i, name := range techniques {
		t.Row().Text(name).Int(advice.Due[i]).Real(advice.P[i]).Real(advice.Alpha).Int(advice.Number).Int(advice.Tests[i]).Int(advice.Done[i])
	}
	return t, nil
}

func (r *Request) exhausted(techniques []string) ([]bool, error) {
	exhausted := make([]bool, len(techniques))
	for _, name := range r.Exhausted {
		i := table.Index(techniques, name)
		if i < 0 {
			return nil, input.Errorf("", 0, "--exhausted names %q, which is not one of %s", name, strings.Join(techniques, ", "))
		}
		exhausted[i] = true
	}
	if !slices.Contains(exhausted, false) {
		return nil, input.Errorf("", 0, "--exhausted leaves no technique to draw from")
	}
	return exhausted, nil
}

// executions reads the log's techniques and outcomes, which is all that On-Off uses.
func (r *Request) executions(techniques []string) ([]session.Execution, error) {
	log, err := datasets.ReadLog(r.Log)
	if err != nil {
		return nil, err
	}
	executions := make([]session.Execution, len(log.Executions))
	for i, e := range log.Executions {
		technique := table.Index(techniques, e.Technique)
		if technique < 0 {
			return nil, r.unknownTechnique(e, techniques)
		}
		executions[i].Technique = int32(technique)
		if e.Failed {
			executions[i].NewFaults = 1
		}
	}
	return executions, nil
}
