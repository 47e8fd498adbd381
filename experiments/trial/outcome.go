package trial

import (
	"cmp"
	"math"

	"onoff/experiments/stats"
	"onoff/experiments/stream"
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

// NewOutcome returns an empty outcome with room for the batches' sessions.
func NewOutcome(batches []Batch) *Outcome {
	sessions, table := 0, NewSessions()
	for _, batch := range batches {
		sessions += batch.Count
	}
	table.Grow(sessions)
	return &Outcome{Sessions: table}
}

// Add takes in what Trial.Run returned for a batch.
func (o *Outcome) Add(batch Batch, tables results.Set) {
	o.Sessions.Append(tables.Table("sessions"))
	o.Curve.merge(tables.Table("curve"), batch.History)
	o.Found.merge(tables.Table("found"), stats.Independent)
	o.Allocation.merge(tables.Table("allocation"), batch.History)
	o.Alpha.merge(tables.Table("alpha"), batch.History)
}

// Faults returns the mean number of faults at the end of a session.
func (o *Outcome) Faults() float64 { return o.Curve.Mean(o.Curve.Len() - 1) }

// Mean returns the mean of a column of Sessions.
func (o *Outcome) Mean(measure string) float64 {
	mean, _ := stats.Mean(o.Sessions.Numbers(measure))
	return mean
}

// A Difference compares two outcomes in one measure.
type Difference struct {
	Mean float64
	stats.Interval
	A12 float64
}

// Less returns o's measure less the other's, resampling whole histories from the stream.
func (o *Outcome) Less(other *Outcome, measure string, resampling stream.Key) Difference {
	return Difference{
		Mean:     o.Mean(measure) - other.Mean(measure),
		Interval: stats.BootstrapDifference(o.clusters(measure), other.clusters(measure), resampling.Rand()),
		A12:      stats.A12(o.Sessions.Numbers(measure), other.Sessions.Numbers(measure)),
	}
}

func (o *Outcome) clusters(measure string) []stats.Cluster {
	histories := o.Sessions.Numbers("history")
	clusters := make([]stats.Cluster, 0, cmp.Or(len(o.Curve.byHistory), len(histories)))
	for i, value := range o.Sessions.Numbers(measure) {
		if math.IsNaN(histories[i]) {
			clusters = append(clusters, stats.Cluster{ID: stats.Independent})
		} else if i == 0 || histories[i] != histories[i-1] { // batches come history by history
			clusters = append(clusters, stats.Cluster{ID: int(histories[i])})
		}
		clusters[len(clusters)-1].Sum += value
		clusters[len(clusters)-1].N++
	}
	return clusters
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
