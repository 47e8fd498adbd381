package table

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// This file tells the role of a column or a row from its values, so that the
// rules hold in any language. Each reader decides what to do about a role.

// Counts returns k if the values count through k consecutive whole numbers, and
// else 0. They may say each several times (1, 1, 2, 2) and start again (1, 2,
// 1, 2). A count starts at 0 or 1, or else is at least ten long.
func Counts(values []float64) int {
	if len(values) == 0 || values[0] != math.Trunc(values[0]) {
		return 0
	}
	start, k := values[0], int(slices.Max(values)-values[0])+1
	each := slices.IndexFunc(values, func(v float64) bool { return v != start })
	if each < 1 || k < 2 || start != 0 && start != 1 && k < 10 {
		return 0
	}
	for i, v := range values {
		if v != start+float64(i/each%k) {
			return 0
		}
	}
	return k
}

// NumbersRows reports whether the values give each row its own number: in
// order or, if there are enough to tell, shuffled or with a few left out.
func NumbersRows(values []float64) bool {
	const enough = 12
	n := len(values)
	if n < enough {
		return n > 0 && Counts(values) == n
	}
	if !Whole(values) {
		return false
	}
	span := slices.Max(values) - slices.Min(values)
	return span >= float64(n-1) && span < 1.25*float64(n) && len(slices.Compact(slices.Sorted(slices.Values(values)))) == n
}

// Whole reports whether every value is a whole number.
func Whole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}

// Ordered reports whether each value is above the one before it, or each is below.
func Ordered(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if !((values[i]-values[i-1])*(values[1]-values[0]) > 0) {
			return false
		}
	}
	return len(values) > 1
}

// A Statistic is a way in which people sum up a row or a column.
type Statistic struct {
	Name string
	// Selects is true if the result is one of the values or their number, which a value may well equal by chance.
	Selects bool
	of      func(values []float64) float64
}

// The names of the commonest statistics.
const (
	Mean = "mean"
	Sum  = "sum"
)

var statistics = []Statistic{
	{Mean, false, func(v []float64) float64 { return stat.Mean(v, nil) }},
	{Sum, false, floats.Sum},
	{"standard deviation", false, func(v []float64) float64 { return stat.StdDev(v, nil) }},
	{"standard deviation", false, func(v []float64) float64 { return stat.PopStdDev(v, nil) }},
	{"variance", false, func(v []float64) float64 { return stat.Variance(v, nil) }},
	{"standard error", false, func(v []float64) float64 { return stat.StdErr(stat.StdDev(v, nil), float64(len(v))) }},
	{"difference", false, ofTwo(func(a, b float64) float64 { return a - b })},
	{"difference", false, ofTwo(func(a, b float64) float64 { return b - a })},
	{"ratio", false, ofTwo(func(a, b float64) float64 { return a / b })},
	{"ratio", false, ofTwo(func(a, b float64) float64 { return b / a })},
	{"relative difference", false, ofTwo(func(a, b float64) float64 { return (a - b) / b })},
	{"relative difference", false, ofTwo(func(a, b float64) float64 { return (b - a) / a })},
	{"relative difference", false, ofTwo(func(a, b float64) float64 { return 100 * (a - b) / b })},
	{"relative difference", false, ofTwo(func(a, b float64) float64 { return 100 * (b - a) / a })},
	{"maximum", true, floats.Max},
	{"minimum", true, floats.Min},
	{"median", true, func(v []float64) float64 {
		sorted := slices.Sorted(slices.Values(v))
		return (sorted[(len(v)-1)/2] + sorted[len(v)/2]) / 2
	}},
	{"geometric mean", false, func(v []float64) float64 { return stat.GeometricMean(v, nil) }},
	{"harmonic mean", false, func(v []float64) float64 { return stat.HarmonicMean(v, nil) }},
	{"range", false, func(v []float64) float64 { return floats.Max(v) - floats.Min(v) }},
	{"count", true, func(v []float64) float64 { return float64(len(v)) }},
}

func ofTwo(f func(a, b float64) float64) func([]float64) float64 {
	return func(v []float64) float64 {
		if len(v) != 2 {
			return math.NaN()
		}
		return f(v[0], v[1])
	}
}

// A Summary is a finding that some values sum up others.
type Summary struct {
	Statistic
	// Chance is roughly how likely so close a match is by accident.
	Chance float64
}

// Certain reports whether the match is too close to be an accident.
func (s Summary) Certain() bool { return s.Chance < 1e-3 }

// Summarises finds a statistic such that each values[i] is that statistic of
// others(i), rounded to the decimals that the values show. NaN is left out on
// both sides. Others that have decimals may have been rounded after they were
// summed up. The slice that others returns may be changed.
func Summarises(values []float64, others func(i int) []float64) (Summary, bool) {
	const many = 1000 // values, which take too long to sort for what one more would change
	unit, chance := lastPlace(values), 1.0
	candidates, compared := slices.Clone(statistics), false
	for i, value := range values {
		known := slices.DeleteFunc(others(i), math.IsNaN)
		if math.IsNaN(value) || len(known) == 0 {
			continue
		}
		place, n, slack := lastPlace(known), float64(len(known)), 0.0
		if place < 1 {
			slack = min(place, 10*unit) * min(0.5, 1/math.Sqrt(n)) // how far rounding can well move their mean
		}
		candidates = slices.DeleteFunc(candidates, func(s Statistic) bool {
			allowed := unit/2 + 1e-9*math.Abs(value)
			if s.Name == Sum || s.Name == "difference" {
				allowed += n * slack
			} else if !s.Selects {
				allowed += slack
			}
			return s.Selects && len(known) > many || !(math.Abs(s.of(known)-value) <= allowed)
		})
		if compared = len(candidates) > 0; !compared {
			break
		}
		// An unrelated value could be anywhere in the range of the others, at their precision.
		chance *= min(1, (unit+2*slack)/(max(value, slices.Max(known))-min(value, slices.Min(known))+min(unit, place)))
	}
	if !compared {
		return Summary{}, false
	}
	return Summary{candidates[0], chance}, true
}

// lastPlace returns the value of the last decimal place that any of the values needs.
func lastPlace(values []float64) float64 {
	scale := 1.0
	for _, v := range values {
		for scale < 1e9 && math.Abs(v*scale-math.Round(v*scale)) > 1e-4 {
			scale *= 10
		}
	}
	return 1 / scale
}

// Pattern returns what a name shares with the others of a series: "m#" for m1
// and M20, and else its first letters, "tes" for testAdd and testSub.
func Pattern(name string) string {
	name = Key(name)
	if digit := strings.IndexFunc(name, unicode.IsDigit); digit >= 0 && digit <= len("mutation") {
		return name[:digit] + "#"
	}
	letters := []rune(name)
	return string(letters[:min(len(letters), 3)])
}

// IsSummary reports whether a label is the English name of a sum or another
// statistic. It is for rows whose values cannot show that they are one.
func IsSummary(label string) bool {
	return slices.Contains([]string{"total", "totals", "grandtotal", "subtotal", "sum", "mean", "average", "avg", "median", "overall",
		"min", "minimum", "max", "maximum", "variance", "sd", "std", "stdev", "stddev", "standarddeviation"},
		strings.ReplaceAll(Key(strings.TrimRight(label, ": ")), ".", ""))
}
