package strategy

import (
	"slices"
	"testing"

	"onoff/experiments/session"
	"onoff/experiments/stream"
)

func TestAdviceFillsTheIterationWhateverWasRun(t *testing.T) {
	rng := stream.Seed(1).Rand()
	for range 300 {
		names := []string{"a", "b", "c", "d", "e"}[:1+rng.IntN(5)]
		log, exhausted := make([]session.Execution, rng.IntN(200)), make([]bool, len(names))
		for i := range log {
			log[i].Technique, log[i].NewFaults = min(rng.Int32N(int32(len(names))), rng.Int32N(int32(len(names)))), oneIf(rng.IntN(8) == 0)
		}
		exhausted[0] = len(names) > 1 && rng.IntN(2) == 0
		advice := NewAllocator(names, DefaultParameters(), nil, stream.Seed(1)).Advise(log, exhausted)
		due, done := 0, 0
		for i := range names {
			due, done = due+advice.Due[i], done+advice.Done[i]
			if exhausted[i] && advice.Due[i] > 0 || !exhausted[i] && advice.Tests[i] < 1 {
				t.Fatalf("allocated %v and due %v, with %v exhausted", advice.Tests, advice.Due, exhausted)
			}
		}
		if due < 1 || due+done != advice.Size || advice.First+done != len(log) || slices.Min(advice.Due) < 0 {
			t.Fatalf("after %d executions: done %v and due %v of %+v", len(log), advice.Done, advice.Due, *advice.Iteration)
		}
	}
}
