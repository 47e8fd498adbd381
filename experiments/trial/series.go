package trial

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"onoff/experiments/stats"
	"onoff/figures/results"
)

// sums holds, for each position of a series, the count, sum and sum of squares of its values.
type sums struct {
	count, sum, squares []float64
}

func (s *sums) grow(length int) {
	if more := length - len(s.sum); more > 0 {
		s.count = append(s.count, make([]float64, more)...)
		s.sum = append(s.sum, make([]float64, more)...)
		s.squares = append(s.squares, make([]float64, more)...)
	}
}

func (s *sums) add(position int, value float64) {
	s.grow(position + 1)
	s.count[position]++
	s.sum[position] += value
	s.squares[position] += value * value
}

// addSpan adds a value to the positions from first up to end, as increments.
func (s *sums) addSpan(first, end int, value float64) {
	s.add(first, value)
	s.grow(end + 1)
	s.count[end]--
	s.sum[end] -= value
	s.squares[end] -= value * value
}

// accumulate turns increments into running totals.
func (s *sums) accumulate() {
	floats.CumSum(s.count, s.count)
	floats.CumSum(s.sum, s.sum)
	floats.CumSum(s.squares, s.squares)
}

func (s *sums) setCount(n int) {
	for i := range s.count {
		s.count[i] = float64(n)
	}
}

func (s *sums) table(name string) *results.Table {
	return results.New(name, results.Int("count").WithNumbers(s.count),
		results.Real("sum", 0).WithNumbers(s.sum), results.Real("squares", 0).WithNumbers(s.squares))
}

func (s *sums) merge(other sums) {
	n := len(other.sum)
	s.grow(n)
	floats.Add(s.count[:n], other.count)
	floats.Add(s.sum[:n], other.sum)
	floats.Add(s.squares[:n], other.squares)
}

// A Series is a value at each position, such as each step, over many sessions.
type Series struct {
	total     sums
	byHistory []sums // empty if the sessions are independent
}

// merge takes in the sums of some batches, which stand one below the other.
func (s *Series) merge(t *results.Table) {
	batches := t.Numbers("batch")
	for from, to := 0, 0; from < len(batches); from = to {
		for to < len(batches) && batches[to] == batches[from] {
			to++
		}
		s.add(sums{t.Numbers("count")[from:to], t.Numbers("sum")[from:to], t.Numbers("squares")[from:to]}, int(t.Numbers("history")[from]))
	}
}

func (s *Series) add(batch sums, history int) {
	s.total.merge(batch)
	if history != stats.Independent {
		s.byHistory = append(s.byHistory, make([]sums, max(history+1-len(s.byHistory), 0))...)
		s.byHistory[history].merge(batch)
	}
}

// Len returns the number of positions that any session reached.
func (s *Series) Len() int { return len(s.total.sum) }

// Count returns the number of sessions that have a value at the position.
func (s *Series) Count(position int) int { return int(s.total.count[position]) }

// Mean returns the mean at the position.
func (s *Series) Mean(position int) float64 { return s.total.sum[position] / s.total.count[position] }

// Interval returns the 95% interval of the mean at the position. Where
// sessions share histories, its standard error is the cluster-robust one:
// what resampling whole histories gives, without the resampling. That is never
// taken as less than for independent sessions, since a few histories can agree by chance.
func (s *Series) Interval(position int) stats.Interval {
	n, mean := s.total.count[position], s.Mean(position)
	units, variance := n, max(s.total.squares[position]-n*mean*mean, 0)/(n*(n-1))
	if len(s.byHistory) > 0 {
		residuals := 0.0
		units = 0
		for _, h := range s.byHistory {
			if position < len(h.sum) && h.count[position] > 0 {
				residual := h.sum[position] - h.count[position]*mean
				units, residuals = units+1, residuals+residual*residual
			}
		}
		variance = max(variance, residuals*units/((units-1)*n*n))
	}
	return stats.TInterval(mean, math.Sqrt(variance), int(units)-1)
}
