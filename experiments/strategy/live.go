package strategy

import (
	"math"
	"slices"

	"onoff/experiments/session"
	"onoff/experiments/stream"
)

// Advice is what is left of a live session's current iteration.
type Advice struct {
	*Iteration
	Number    int   // of the iteration, from 1
	Done, Due []int // by technique
}

// Advise replays a live session's log through a new allocator. A technique
// marked as exhausted is taken to have run out at its last execution; at least
// one must have tests left.
func (a *Allocator) Advise(log []session.Execution, exhausted []bool) Advice {
	lastUse, out := make([]int, len(exhausted)), make([]bool, len(exhausted))
	for i, e := range log {
		lastUse[e.Technique] = i + 1
	}
	var it *Iteration
	for end := 0; end <= len(log); end = it.First + it.Size {
		for i := range out {
			out[i] = exhausted[i] && lastUse[i] <= end
		}
		it = a.Current(log[:end], out)
	}
	done := make([]int, len(exhausted))
	for _, e := range log[it.First:] {
		done[e.Technique]++
	}
	return Advice{it, len(a.Iterations), done, a.due(it, done, it.First+it.Size-len(log), exhausted)}
}

// due shares the executions that are left by what each technique is still
// owed, which is more than is left if the tester overran another's share.
func (a *Allocator) due(it *Iteration, done []int, left int, exhausted []bool) []int {
	owed := make([]float64, len(done))
	for i := range owed {
		if !exhausted[i] {
			owed[i] = float64(max(it.Tests[i]-done[i], 0))
		}
	}
	if slices.Max(owed) == 0 {
		copy(owed, it.P)
	}
	return largestRemainder(usable(owed, exhausted), left, a.preference)
}

// ScoutNext returns the tests that scout would run after the log, at most
// count of them. Each is chosen as if the ones before it had passed.
func ScoutNext(s Setting, log []session.Execution, count int, key stream.Key) []session.Choice {
	s.Parameters = DefaultParameters()
	chooser, t := scout.Prepare(s)(nil, key), session.NewTester(s.Suite, s.Techniques, session.Tests)
	t.Start(math.Inf(1), key.Rand())
	r := &replay{log: log, count: count}
	_ = t.Run(chooser, r) // scout cannot fail
	return r.advice
}

// replay runs a log's rows in place of the first choices, and then takes the choices for passes.
type replay struct {
	log    []session.Execution
	count  int
	advice []session.Choice
}

func (r *replay) More(*session.Tester) bool { return len(r.advice) < r.count }

func (r *replay) Run(t *session.Tester, choice session.Choice) {
	if len(t.Log) >= len(r.log) {
		r.advice = append(r.advice, choice)
		t.Record(session.Execution{Choice: choice, Cost: 1})
		return
	}
	t.Record(r.log[len(t.Log)])
	for len(t.Log) < len(r.log) && t.Used(r.log[len(t.Log)].Test) {
		t.Record(r.log[len(t.Log)])
	}
}
