// Package offline is On-Off's learning from past sessions: it chooses the
// program and the learner whose model will guide a new session.
package offline

import (
	"sync"

	"onoff/datasets/samples"
	"onoff/experiments/learn"
	"onoff/experiments/session"
	"onoff/internal/table"
)

// A Prior is what history tells a strategy. Sessions that run at once can share one.
type Prior struct {
	model    learn.Model
	timing   session.Timing
	training *samples.Set
	levels   []string // the techniques that the model knows
	rates    map[string]float64

	mu        sync.Mutex
	predicted map[int][]float64 // by number of tests, the failures predicted for each level
}

// NewPrior returns the prior that the chosen program's model gives.
func NewPrior(history []*Program, choice Choice) (*Prior, error) {
	chosen := history[choice.Program]
	p := &Prior{timing: chosen.settings.Features, training: chosen.Features(), levels: chosen.levels, predicted: map[int][]float64{}}
	p.rates = pooledRates(history)
	var err error
	p.model, err = chosen.Model(choice.Learner)
	return p, err
}

func pooledRates(history []*Program) map[string]float64 {
	rates, tests := map[string]float64{}, map[string]float64{}
	for _, program := range history {
		for _, e := range program.Log.Executions {
			technique := table.Key(e.Technique)
			tests[technique]++
			if e.Failed {
				rates[technique]++
			}
		}
	}
	for technique := range rates {
		rates[technique] /= tests[technique]
	}
	return rates
}

// DetectionRates returns each technique's failures per test over the whole history.
func (p *Prior) DetectionRates(techniques []string) []float64 {
	rates := make([]float64, len(techniques))
	for i, technique := range techniques {
		rates[i] = p.rates[table.Key(technique)]
	}
	return rates
}

// PredictedFailures returns the sums of Equation 1: how many of the training
// session's first tests the model expects to fail had each technique drawn
// them. They are all 0 if the model does not know one of the techniques.
func (p *Prior) PredictedFailures(techniques []string, tests int) []float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.predicted[tests] == nil {
		p.predicted[tests] = p.predictFirst(tests)
	}
	failures := make([]float64, len(techniques))
	for i, technique := range techniques {
		level := table.Index(p.levels, technique)
		if level < 0 {
			return make([]float64, len(techniques))
		}
		failures[i] = p.predicted[tests][level]
	}
	return failures
}

func (p *Prior) predictFirst(tests int) []float64 {
	failures := make([]float64, len(p.levels))
	var row session.Row
	for i := range min(tests, p.training.Len()) {
		for metric := range session.TechniqueMetric {
			row[metric] = p.training.Attributes[metric].Numbers[i]
		}
		for level := range failures {
			row[session.TechniqueMetric] = float64(level)
			if p.model.Predict(row[:]) == session.Fail {
				failures[level]++
			}
		}
	}
	return failures
}
