package stats

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Sample is one treatment's values, such as a strategy's final faults in each session.
type Sample struct {
	Values []float64
	// Clusters numbers the cluster of each value, such as the history that a session
	// learned from. Values of one cluster are adjacent. NaN, or no Clusters at all,
	// means that a value shares nothing with the others.
	Clusters []float64
}

// Equal reports whether two samples are the very same values.
func (s Sample) Equal(other Sample) bool { return slices.Equal(s.Values, other.Values) }

func (s Sample) clusters() []Cluster {
	var clusters []Cluster
	for i, value := range s.Values {
		if s.Clusters == nil || math.IsNaN(s.Clusters[i]) {
			clusters = append(clusters, Cluster{ID: Independent})
		} else if i == 0 || s.Clusters[i] != s.Clusters[i-1] {
			clusters = append(clusters, Cluster{ID: int(s.Clusters[i])})
		}
		clusters[len(clusters)-1].Sum += value
		clusters[len(clusters)-1].N++
	}
	return clusters
}

// A Difference is one treatment's mean less another's, with the size of the effect.
type Difference struct {
	Estimate
	A12 float64
}

// Subtract compares two samples that share at most their clusters, by [BootstrapDifference].
func Subtract(a, b Sample, rng *rand.Rand) Difference {
	d := Difference{BootstrapDifference(a.clusters(), b.clusters(), rng), A12(a.Values, b.Values)}
	first, _ := Mean(a.Values)
	second, _ := Mean(b.Values)
	d.Mean = first - second // without the rounding of sums by cluster
	return d
}

// SubtractPaired compares values that come in pairs (a[i], b[i]).
func SubtractPaired(a, b []float64) Difference {
	gaps := make([]float64, len(a))
	for i := range gaps {
		gaps[i] = a[i] - b[i]
	}
	return Difference{EstimateMean(gaps), A12(a, b)}
}
