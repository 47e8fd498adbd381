// Package trial repeats a strategy's sessions on a subject and sums them up.
//
// Sessions are run in batches that share a history, and a batch keeps sums
// rather than curves, so memory does not grow with budget times repetitions.
package trial

import (
	"context"
	"math"
	"slices"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/stats"
	"onoff/experiments/strategy"
	"onoff/experiments/stream"
	"onoff/figures/results"
)

// A Trial is one strategy, prepared for one subject.
type Trial struct {
	Subject    *datasets.Subject
	Techniques []session.Technique
	Budget     int
	Pace       int     // executions for each unit of budget
	Checkpoint float64 // the share of the budget after which a fault counts as late; 0 for none
	Start      strategy.Start
	Lessons    []offline.Lesson // by draw of the history, if the strategy has one
	Stream     stream.Key
}

// A Batch is the repetitions First, First+Stride and so on, Count in all.
type Batch struct {
	First, Stride, Count int
	History              int // which draw of the history they share, or stats.Independent
}

// batchSize is the most sessions that are summed up together.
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

// Blocks groups the batches into units of work. Each block prepares the strategy
// anew, so it has at least a thousand sessions, and there are at most about 64.
func Blocks(repetitions, histories int) (blocks [][]Batch) {
	least := max(batchSize, repetitions/64)
	sessions := least
	for _, batch := range Batches(repetitions, histories) {
		if sessions >= least {
			blocks, sessions = append(blocks, nil), 0
		}
		blocks[len(blocks)-1], sessions = append(blocks[len(blocks)-1], batch), sessions+batch.Count
	}
	return blocks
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

// Run plays batches of sessions. Its result is for Outcome.Add.
func (t *Trial) Run(ctx context.Context, batches []Batch) (all results.Set, err error) {
	for _, batch := range batches {
		var prior *offline.Prior
		if t.Lessons != nil {
			if prior, err = t.Lessons[max(batch.History, 0)].Prior(); err != nil {
				return nil, err
			}
		}
		tables, err := t.runBatch(ctx, batch, prior)
		if err != nil {
			return nil, err
		}
		for _, table := range tables[1:] {
			table.Add(results.Int("batch").WithNumbers(slices.Repeat([]float64{float64(batch.First)}, table.Len())),
				results.Int("history").WithNumbers(slices.Repeat([]float64{float64(batch.History)}, table.Len())))
		}
		all.Merge(tables)
	}
	return all, nil
}

func (t *Trial) runBatch(ctx context.Context, batch Batch, prior *offline.Prior) (results.Set, error) {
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
		if float64(step) >= r.Checkpoint*float64(r.Budget) {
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
