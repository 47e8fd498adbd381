package trial

import (
	"math"

	"onoff/experiments/stats"
	"onoff/figures/results"
)

// An Outcome sums up all of a trial's sessions.
type Outcome struct {
	Sessions   *results.Table // as NewSessions, in the order of the batches
	Curve      Series         // faults found, by step
	Found      Series         // 1 if found, by fault
	Allocation Series         // tests, by iteration and then technique
	Alpha      Series         // in force, by step
}

// NewOutcome returns an outcome with no sessions.
func NewOutcome() *Outcome { return &Outcome{Sessions: NewSessions()} }

// Add takes in what Trial.Run returned.
func (o *Outcome) Add(tables results.Set) {
	o.Sessions.Append(tables.Table("sessions"))
	o.Curve.merge(tables.Table("curve"))
	o.Found.merge(tables.Table("found"))
	o.Allocation.merge(tables.Table("allocation"))
	o.Alpha.merge(tables.Table("alpha"))
}

// Faults returns the mean number of faults at the end of a session.
func (o *Outcome) Faults() float64 { return o.Curve.Mean(o.Curve.Len() - 1) }

// Mean returns the mean of a column of Sessions.
func (o *Outcome) Mean(measure string) float64 {
	mean, _ := stats.Mean(o.Sessions.Numbers(measure))
	return mean
}

// Sample returns a column of Sessions, with the histories that they share.
func (o *Outcome) Sample(measure string) stats.Sample {
	return stats.Sample{Values: o.Sessions.Numbers(measure), Clusters: o.Sessions.Numbers("history")}
}

// Saving returns the tests that the reference's mean curve needs to reach its
// final value, over the tests that o's needs, at pace tests a step. If o never
// gets there, it is o's share of that value. It is NaN if the value is 0.
func (o *Outcome) Saving(reference *Outcome, pace int) float64 {
	goal := reference.Faults()
	if goal == 0 {
		return math.NaN()
	}
	steps, reached := o.stepsTo(goal)
	if !reached {
		return o.Faults() / goal
	}
	needed, _ := reference.stepsTo(goal)
	return float64(needed) / float64(steps*pace)
}

func (o *Outcome) stepsTo(faults float64) (int, bool) {
	for step := range o.Curve.Len() {
		if o.Curve.Mean(step) >= faults {
			return step + 1, true
		}
	}
	return 0, false
}
