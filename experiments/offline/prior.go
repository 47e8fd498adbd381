// Package offline is On-Off's learning from past sessions (section III-B of the
// paper): it chooses the program and the learner whose model will guide a new session.
//
// Make a [Program] of each past session, and test each one's models on the others
// with [CrossPredict]. [Procedure.Choose] then picks a program and a learner for a
// [Target], cross-validating the learners on that program. [NewLesson] keeps what
// that choice needs of the history, and its [Prior] is what a strategy is given.
package offline

import (
	"sync"

	"onoff/datasets"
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

// A Lesson is all that a Prior is made from, in a form that can be stored.
// One without a Learner has no model, and only its Rates count.
type Lesson struct {
	Choice
	Log      *datasets.Log // of the chosen program
	Features session.Timing
	Rates    map[string]float64 // failures per test over the target's whole history, by technique's key
}

// NewLesson returns what a choice takes from the programs among which it was made.
func NewLesson(history []*Program, among []int, choice Choice) Lesson {
	lesson, chosen := Totals(history, among), history[choice.Program]
	lesson.Choice, lesson.Log, lesson.Features = choice, chosen.Log, chosen.settings.Features
	return lesson
}

// Totals returns the lesson of some programs for a strategy that uses no model.
func Totals(history []*Program, among []int) Lesson {
	pooled := map[string]tally{}
	for _, i := range among {
		for technique, t := range history[i].tallies {
			pooled[technique] = tally{pooled[technique].tests + t.tests, pooled[technique].failures + t.failures}
		}
	}
	lesson := Lesson{Rates: map[string]float64{}}
	for technique, t := range pooled {
		lesson.Rates[technique] = t.failures / t.tests
	}
	return lesson
}

// Prior trains the chosen learner on the chosen session.
func (l Lesson) Prior() (*Prior, error) {
	if l.Learner == "" {
		return &Prior{rates: l.Rates}, nil
	}
	p := &Prior{timing: l.Features, levels: session.TechniquesUsed(l.Log), rates: l.Rates, predicted: map[int][]float64{}}
	p.training = session.Features(l.Log, l.Features, p.levels)
	var err error
	p.model, err = learn.Train(l.Learner, p.training)
	return p, err
}

// Knows reports whether any session of the history used the technique.
func (p *Prior) Knows(technique string) bool {
	_, known := p.rates[table.Key(technique)]
	return known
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
