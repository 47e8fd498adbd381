// Package trial repeats a strategy's sessions on a subject and sums them up.
//
// Sessions are run in batches that share a history, and a batch keeps sums
// rather than curves, so memory does not grow with budget times repetitions.
package trial

import (
	"context"
	"math"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/stats"
	"onoff/experiments/strategy"
	"onoff/experiments/stream"
	"onoff/figures/results"
)

// EarlyShare is the part of the budget after which, by the paper, single
// techniques and pure online learning stop finding faults.
const EarlyShare = 0.4

// A Trial is one strategy, prepared for one subject.
type Trial struct {
	Subject    *datasets.Subject
	Techniques []session.Technique
	Budget     int
	Pace       int // executions for each unit of budget
	Start      strategy.Start
	Stream     stream.Key
}

// A Batch is the repetitions First, First+Stride and so on, Count in all.
type Batch struct {
	First, Stride, Count int
	History              int // which draw of the history they share, or stats.Independent
}

// batchSize bounds the work that an interruption loses.
const batchSize = 1000

// Batches divides repetitions so that repetition r gets draw r mod histories.
func Batches(repetitions, histories int) []Batch {
	var batches []Batch
	for history := range histories {
		for first := history; first < repetitions; first += batchSize * histories {
			count := min((repetitions-first+histories-1)/histories, batchSize)
			batch := Batch{First: first, Stride: histories, Count: count, History: history}
			if histories == 1 {
				batch.History = stats.Independent
			}
			batches = append(batches, batch)
		}
	}
	return batches
}

// NewSessions returns an empty table of each session's raw values.
func NewSessions() *results.Table {
	return results.New("sessions",
		results.Int("repetition"), results.Int("history"), results.Int("faults"), results.Int("late_faults"),
		results.Real("area", 2), results.Real("alpha", 2), results.Int("techniques_left"))
}

// recorder sums up a batch's sessions.
type recorder struct {
	*Trial
	sessions   *results.Table
	curve      sums // by step; holds increments until the end
	found      sums // by fault
	allocation sums // by iteration, then technique
	alpha      sums // by step; holds increments until the end
}

// Run plays a batch of sessions. Its result is for Outcome.Add.
func (t *Trial) Run(ctx context.Context, batch Batch, prior *offline.Prior) (results.Set, error) {
	r := recorder{Trial: t, sessions: NewSessions()}
	r.curve.grow(t.Budget)
	r.found.grow(len(t.Subject.Faults))
	simulator := session.NewSimulator(t.Subject, t.Techniques, session.Executions)
	for i := range batch.Count {
		repetition := batch.First + i*batch.Stride
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		key := t.Stream.Nth(repetition)
		chooser := t.Start(prior, key)
		played, err := simulator.Play(chooser, float64(t.Budget*t.Pace), key.Rand())
		if err != nil {
			return nil, err
		}
		row := r.sessions.Row().Int(repetition + 1).Real(historyNumber(batch))
		r.recordIterations(r.recordFinds(row, played.Finds), chooser, len(played.Log))
	}
	r.curve.accumulate()
	r.alpha.accumulate()
	r.curve.setCount(batch.Count)
	r.found.setCount(batch.Count)
	return results.Set{
		r.sessions, r.curve.table("curve"), r.found.table("found"), r.allocation.table("allocation"), r.alpha.table("alpha"),
	}, nil
}

func historyNumber(batch Batch) float64 {
	if batch.History == stats.Independent {
		return math.NaN()
	}
	return float64(batch.History + 1)
}

func (r *recorder) recordFinds(row results.Row, finds []session.Find) results.Row {
	area, late := 0, 0
	for before, find := range finds {
		step := (int(find.Spent) - 1) / r.Pace
		r.curve.sum[step]++
		r.curve.squares[step] += float64(2*before + 1) // (k+1)² − k²
		r.found.add(int(find.Fault), 1)
		area += r.Budget - step
		if float64(step) >= EarlyShare*float64(r.Budget) {
			late++
		}
	}
	return row.Int(len(finds)).Int(late).Real(float64(area) / float64(r.Budget))
}

// recordIterations averages α over the executions that it governs, not over
// iterations: those with one technique are many and tiny.
func (r *recorder) recordIterations(row results.Row, chooser session.Chooser, executions int) {
	follower, ok := chooser.(*strategy.Follower)
	if !ok {
		row.Real(math.NaN()).Real(math.NaN())
		return
	}
	alphas, governed, left := 0.0, 0.0, 0
	for k, it := range follower.Iterations {
		left = 0
		for technique, tests := range it.Tests {
			r.allocation.add(k*len(it.Tests)+technique, float64(tests))
			left += min(tests, 1)
		}
		if !math.IsNaN(it.Alpha) {
			n := min(it.Size, executions-it.First)
			r.alpha.addSpan(it.First, it.First+n, it.Alpha)
			alphas, governed = alphas+float64(n)*it.Alpha, governed+float64(n)
		}
	}
	row.Real(alphas / governed).Int(left)
}
