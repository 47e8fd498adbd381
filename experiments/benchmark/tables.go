package benchmark

import (
	"math"
	"slices"

	"onoff/datasets"
	"onoff/experiments/offline"
	"onoff/experiments/stats"
	"onoff/experiments/strategy"
	"onoff/experiments/trial"
	"onoff/figures/results"
	"onoff/pipeline"
	"onoff/pipeline/work"
)

// The columns of a session by which strategies are compared.
const (
	Faults = "faults"
	Area   = "area"
)

var measures = []string{Faults, Area}

// RunTable declares a table whose rows are about one strategy on one target.
func RunTable(name string, columns ...[]results.Column) *results.Table {
	return results.New(name, append([]results.Column{results.Text("subject"), results.Text("strategy")}, slices.Concat(columns...)...)...)
}

// Estimate declares the columns of a mean and its interval.
func Estimate(name string, decimals int) []results.Column {
	return []results.Column{results.Real(name+"_mean", decimals), results.Real(name+"_low", decimals), results.Real(name+"_high", decimals)}
}

// AddEstimate fills the columns of Estimate from a position of a series.
func AddEstimate(row results.Row, series *trial.Series, position int) results.Row {
	interval := series.Interval(position)
	return row.Real(series.Mean(position)).Real(interval.Low).Real(interval.High)
}

// analyse makes one target's rows of the result tables.
type analyse struct{ Target Target }

func (t analyse) Run(c *work.Context) (results.Set, error) {
	o, data := t.Target.Outcomes(c), t.Target.Subject.Data.Get(c).Subject
	return results.Set{describe(data), o.strategies(), o.curves(), o.comparisons(), o.faultChances(data)}, nil
}

// describe returns a subject's row of the table subjects.
func describe(subject *datasets.Subject) *results.Table {
	t := results.New("subjects", results.Text("subject"), results.Int("tests"), results.Int("faults"), results.Int("revealed"),
		results.Int("lines"), results.Int("code_lines"), results.Int("functions"), results.Real("cyclomatic", 2))
	revealed := slices.Compact(slices.Sorted(slices.Values(subject.Reveals.Members)))
	row := t.Row().Text(subject.Name).Int(len(subject.Tests)).Int(len(subject.Faults)).Int(len(revealed))
	for _, metric := range []string{"CountLine", "CountLineCode", "CountDeclFunction", "AvgCyclomatic"} {
		row = row.Real(offline.MetricValue(subject.Metrics, metric))
	}
	return t
}

// saving is an outcome's saving over On-Off, or NaN if that did not run.
func (o Outcomes) saving(r Outcome) float64 {
	reference, ok := o.Of(strategy.OnOff)
	if !ok {
		return math.NaN()
	}
	return r.Saving(reference.Outcome, r.Pace)
}

func (o Outcomes) strategies() *results.Table {
	t := RunTable("strategies", []results.Column{results.Int("budget")}, Estimate("faults", 2), []results.Column{
		results.Real("faults_sd", 2), results.Real("area_mean", 2), results.Real("saving", 2), results.Int("repetitions"), results.Text("kind"),
		results.Int("tests_per_step"),
	})
	for _, r := range o.All {
		AddEstimate(t.Row().Text(o.Name).Text(r.Name).Int(o.Budget), &r.Curve, o.Budget-1).
			Real(math.Sqrt(stats.Variance(r.Sessions.Numbers(Faults)))).Real(r.Mean(Area)).Real(o.saving(r)).
			Int(r.Sessions.Len()).Text(string(r.Kind)).Int(r.Pace)
	}
	return t
}

func (o Outcomes) curves() *results.Table {
	t := RunTable("curves", []results.Column{results.Int("tests")}, Estimate("faults", 2))
	for _, r := range o.All {
		for step := range o.Budget {
			AddEstimate(t.Row().Text(o.Name).Text(r.Name).Int(step+1), &r.Curve, step)
		}
	}
	return t
}

// comparisons tests every pair of strategies. Holm's family is the pairs in one measure.
func (o Outcomes) comparisons() *results.Table {
	t := results.New("comparisons", results.Text("subject"), results.Text("measure"), results.Text("a"), results.Text("b"),
		results.Real("difference", 2), results.Real("low", 2), results.Real("high", 2), results.Real("a12", 2), results.PValue("p"))
	var holm []float64
	for _, measure := range measures {
		var family []float64
		for i, a := range o.All {
			for _, b := range o.All[i+1:] {
				d := o.Subtract(a, b, measure)
				t.Row().Text(o.Name).Text(measure).Text(a.Name).Text(b.Name).Real(d.Mean).Real(d.Low).Real(d.High).Real(d.A12).Real(d.P())
				family = append(family, d.P())
			}
		}
		holm = append(holm, stats.Holm(family)...)
	}
	t.Add(results.PValue("p_holm").WithNumbers(holm))
	return t
}

func (o Outcomes) faultChances(data *datasets.Subject) *results.Table {
	t := RunTable("fault_chances", []results.Column{results.Text("fault"), results.Real("chance", 3)})
	for _, r := range o.All {
		for fault, name := range data.Faults {
			t.Row().Text(o.Name).Text(r.Name).Text(name).Real(r.Found.Mean(fault))
		}
	}
	return t
}

// Scores implements pipeline.Plan: a sweep follows each strategy's final faults.
func (p *Plan) Scores() work.Ref[pipeline.Scores] {
	return work.AddLocal("analyse", "scores", score{p.Targets})
}

type score struct{ Targets []Target }

func (t score) Run(c *work.Context) (pipeline.Scores, error) {
	table := RunTable("scores", []results.Column{results.Int("budget")}, Estimate("faults", 2), []results.Column{results.Real("area_mean", 2), results.Real("alpha_mean", 2)})
	scores := pipeline.Scores{Table: results.Set{table}, Measure: Faults, Label: "Faults found"}
	for _, target := range t.Targets {
		for _, r := range target.Outcomes(c).All {
			AddEstimate(table.Row().Text(target.Name).Text(r.Name).Int(target.Budget), &r.Curve, target.Budget-1).Real(r.Mean(Area)).Real(r.Mean("alpha"))
			scores.Samples, scores.Streams = append(scores.Samples, r.Sample(Faults)), append(scores.Streams, target.resampling(r.Name, r.Name, Faults))
		}
	}
	return scores, nil
}

// A variantTargets is the targets of the config or of one of its variants.
type variantTargets struct {
	Name    string
	Targets []Target
}

// exportSessions gives every repetition's raw values, under the config and each variant.
type exportSessions struct{ Variants []variantTargets }

func (t exportSessions) Run(c *work.Context) (results.Set, error) {
	labels, values := results.New("", results.Text("variant"), results.Text("subject"), results.Text("strategy")), trial.NewSessions()
	for _, variant := range t.Variants {
		for _, target := range variant.Targets {
			for _, run := range target.Runs {
				for _, block := range run.Blocks {
					sessions := block.Get(c).Table(values.Name)
					values.Append(sessions)
					for range sessions.Len() {
						labels.Row().Text(variant.Name).Text(target.Name).Text(run.Name)
					}
				}
			}
		}
	}
	return results.Set{results.New(values.Name, slices.Concat(labels.Columns, values.Columns)...)}, nil
}
