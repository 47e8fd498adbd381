package offline

import (
	"math"

	"onoff/experiments/learn"
	"onoff/experiments/session"
	"onoff/internal/table"
)

// A Forecast scores the history's model on one new session as it goes.
type Forecast struct {
	model     learn.Model
	tracker   *session.Tracker
	codes     []float64 // by technique, its value to the model
	row       session.Row
	confusion learn.Confusion
}

// Forecast starts scoring a session with the named techniques.
func (p *Prior) Forecast(techniques []string) *Forecast {
	f := &Forecast{model: p.model, tracker: session.NewTracker(p.timing, len(techniques))}
	for _, technique := range techniques {
		code := math.NaN()
		if level := table.Index(p.levels, technique); level >= 0 {
			code = float64(level)
		}
		f.codes = append(f.codes, code)
	}
	return f
}

// Score takes in the session's next executions, and returns the Balance over
// all so far. It is NaN until both outcomes have been seen.
func (f *Forecast) Score(executions []session.Execution) float64 {
	for _, e := range executions {
		f.tracker.Step(int(e.Technique), e.Failed(), &f.row)
		f.row[session.TechniqueMetric] = f.codes[e.Technique]
		f.confusion.Add(e.Failed(), f.model.Predict(f.row[:]) == session.Fail)
	}
	return f.confusion.Balance()
}
