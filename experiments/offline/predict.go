package offline

import (
	"context"
	"math"
	"slices"
)

// Predictions hold the Balance of each program's models on each other program's
// session. Every target reads its own part of them, so each pair is computed once.
type Predictions struct {
	Learners []string
	Lengths  []int       // of each program's session
	Balances [][]float64 // by predicting program, then learner, then predicted program
}

// CrossPredict tests each program's models on all the other programs.
func CrossPredict(ctx context.Context, history []*Program, learners []string) (Predictions, error) {
	p := Predictions{Learners: learners}
	for _, from := range history {
		if err := ctx.Err(); err != nil {
			return p, err
		}
		var balances []float64
		for _, learner := range learners {
			for _, to := range history {
				balance := math.NaN()
				if to != from {
					var err error
					if balance, err = from.Predict(learner, to); err != nil {
						return p, err
					}
				}
				balances = append(balances, balance)
			}
		}
		p.Lengths, p.Balances = append(p.Lengths, len(from.Log.Executions)), append(p.Balances, balances)
	}
	return p, nil
}

// From returns the Balance of one program's model on each program. It is NaN on
// its own, and on a session that lacks one of the two outcomes.
func (p Predictions) From(from int, learner string) []float64 {
	n := len(p.Lengths)
	return p.Balances[from][slices.Index(p.Learners, learner)*n:][:n]
}

// Mean returns the mean of From over some programs, weighted by their sessions' lengths.
func (p Predictions) Mean(from int, learner string, among []int) float64 {
	balances, sum, samples := p.From(from, learner), 0.0, 0.0
	for _, to := range among {
		if n := float64(p.Lengths[to]); !math.IsNaN(balances[to]) {
			sum, samples = sum+n*balances[to], samples+n
		}
	}
	return sum / samples
}

func (p Predictions) means(from int, learners []string, among []int) []float64 {
	means := make([]float64, len(learners))
	for i, learner := range learners {
		means[i] = p.Mean(from, learner, among)
	}
	return means
}
