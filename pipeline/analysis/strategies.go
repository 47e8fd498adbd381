package analysis

import (
	"math"
	"slices"

	"onoff/experiments/stats"
	"onoff/experiments/strategy"
	"onoff/experiments/trial"
	"onoff/figures/results"
)

// The columns of a session by which strategies are compared.
const (
	finalFaults = "faults"
	area        = "area"
	lateFaults  = "late_faults"
)

var measures = []string{finalFaults, area}

// runTable declares a table whose rows are about one strategy on one target.
func runTable(name string, columns ...results.Column) *results.Table {
	return results.New(name, append([]results.Column{results.Text("subject"), results.Text("strategy")}, columns...)...)
}

// estimate declares the columns of a mean and its interval.
func estimate(name string, decimals int) []results.Column {
	return []results.Column{results.Real(name+"_mean", decimals), results.Real(name+"_low", decimals), results.Real(name+"_high", decimals)}
}

func addEstimate(row results.Row, series *trial.Series, position int) results.Row {
	interval := series.Interval(position)
	return row.Real(series.Mean(position)).Real(interval.Low).Real(interval.High)
}

func (e Experiment) runs(yield func(*Target, Run) bool) {
	for _, t := range e.Targets {
		for _, r := range t.Runs {
			if !yield(t, r) {
				return
			}
		}
	}
}

func (e Experiment) strategies() *results.Table {
	t := runTable("strategies", slices.Concat([]results.Column{results.Int("budget")}, estimate("faults", 2), []results.Column{
		results.Real("faults_sd", 2), results.Real("area_mean", 2), results.Real("saving", 2), results.Int("repetitions"), results.Text("kind"),
		results.Int("tests_per_step"),
	})...)
	for target, r := range e.runs {
		addEstimate(t.Row().Text(target.Name).Text(r.Name).Int(target.Budget), &r.Curve, target.Budget-1).
			Real(math.Sqrt(stats.Variance(r.Sessions.Numbers(finalFaults)))).Real(r.Mean(area)).Real(target.saving(r)).
			Int(r.Sessions.Len()).Text(string(r.Kind)).Int(r.Pace(len(target.Techniques)))
	}
	return t
}

func (e Experiment) curves() *results.Table {
	t := runTable("curves", append([]results.Column{results.Int("tests")}, estimate("faults", 2)...)...)
	for target, r := range e.runs {
		for step := range target.Budget {
			addEstimate(t.Row().Text(target.Name).Text(r.Name).Int(step+1), &r.Curve, step)
		}
	}
	return t
}

// comparisons tests every pair of strategies. Holm's family is one target's pairs in one measure.
func (e Experiment) comparisons() *results.Table {
	t := results.New("comparisons", results.Text("subject"), results.Text("measure"), results.Text("a"), results.Text("b"),
		results.Real("difference", 2), results.Real("low", 2), results.Real("high", 2),
		results.Real("a12", 2), results.PValue("p"))
	var holm []float64
	for _, target := range e.Targets {
		for _, measure := range measures {
			var family []float64
			for i, a := range target.Runs {
				for _, b := range target.Runs[i+1:] {
					d := e.less(target, a, b, measure)
					p := stats.MannWhitney(a.Sessions.Numbers(measure), b.Sessions.Numbers(measure)).P
					t.Row().Text(target.Name).Text(measure).Text(a.Name).Text(b.Name).
						Real(d.Mean).Real(d.Low).Real(d.High).Real(d.A12).Real(p)
					family = append(family, p)
				}
			}
			holm = append(holm, stats.Holm(family)...)
		}
	}
	t.Add(results.PValue("p_holm").WithNumbers(holm))
	return t
}

func (e Experiment) faultChances() *results.Table {
	t := runTable("fault_chances", results.Text("fault"), results.Real("chance", 3))
	for target, r := range e.runs {
		for fault, name := range target.Faults {
			t.Row().Text(target.Name).Text(r.Name).Text(name).Real(r.Found.Mean(fault))
		}
	}
	return t
}

// allReach reports whether every session reaches a position of the series. Beyond
// that, a mean would be over the sessions whose iterations happened to be small.
func (r Run) allReach(series *trial.Series, position int) bool {
	return position < series.Len() && series.Count(position) == r.Sessions.Len()
}

func (e Experiment) allocation() *results.Table {
	t := runTable("allocation", append([]results.Column{results.Int("iteration"), results.Text("technique")}, estimate("tests", 1)...)...)
	for target, r := range e.runs {
		for i, n := 0, len(target.Techniques); r.allReach(&r.Allocation, i); i++ {
			row := t.Row().Text(target.Name).Text(r.Name).Int(i/n + 1).Text(target.Techniques[i%n])
			addEstimate(row, &r.Allocation, i)
		}
	}
	return t
}

// alpha gives the α in force at each of On-Off's steps after its first iteration.
func (e Experiment) alpha() *results.Table {
	t := runTable("alpha", append([]results.Column{results.Int("tests")}, estimate("alpha", 3)...)...)
	for target, r := range e.runs {
		for step := range r.Alpha.Len() {
			if r.Name == strategy.OnOff && r.allReach(&r.Alpha, step) {
				addEstimate(t.Row().Text(target.Name).Text(r.Name).Int(step+1), &r.Alpha, step)
			}
		}
	}
	return t
}

// Sessions returns every repetition's raw values, under the config and each variant.
func (s *Study) Sessions() *results.Table {
	t := results.New("sessions", slices.Concat(
		[]results.Column{results.Text("variant"), results.Text("subject"), results.Text("strategy")}, trial.NewSessions().Columns)...)
	total := 0
	for _, e := range s.Experiments {
		for _, r := range e.runs {
			total += r.Sessions.Len()
		}
	}
	t.Grow(total)
	labels, values := &results.Table{Columns: t.Columns[:3]}, &results.Table{Columns: t.Columns[3:]}
	for _, e := range s.Experiments {
		for target, r := range e.runs {
			values.Append(r.Sessions)
			for range r.Sessions.Len() {
				labels.Row().Text(e.label()).Text(target.Name).Text(r.Name)
			}
		}
	}
	return t
}
