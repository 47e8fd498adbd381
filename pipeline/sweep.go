package pipeline

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"onoff/experiments/stats"
	"onoff/experiments/stream"
	"onoff/figures"
	"onoff/figures/results"
	"onoff/pipeline/work"
)

// Scores are an experiment's main results: one for each subject and treatment.
type Scores struct {
	// Table holds one table. It starts with two columns of text, subject and the
	// treatment's, and has the columns MEASURE_mean, MEASURE_low and MEASURE_high.
	Table   results.Set
	Measure string // such as "faults"
	Label   string // such as "Faults found"
	// Samples holds each row's values of the measure, and Streams the stream that resamples them.
	Samples []stats.Sample
	Streams []stream.Key
}

// A sweptValue is the scores at one value of one setting.
type sweptValue struct {
	Setting, Value string
	Scores         work.Ref[Scores]
}

// sweep gives the scores at each swept value, and their difference from those at the config's own value.
type sweep struct {
	Base   work.Ref[Scores]
	Values []sweptValue
}

func (t sweep) Run(c *work.Context) (Scores, error) {
	base := t.Base.Get(c)
	own := base.Table[0]
	treatment := own.Columns[1].Name
	rows := map[[2]string]int{}
	for row, subject := range own.Texts("subject") {
		rows[[2]string{subject, own.Texts(treatment)[row]}] = row
	}
	var all results.Set
	for _, swept := range t.Values {
		scores := swept.Scores.Get(c)
		table := scores.Table[0]
		labels := results.New("", results.Text("setting"), results.Text("value"))
		changes := results.New("", results.Real("change_mean", 2), results.Real("change_low", 2), results.Real("change_high", 2))
		for row, subject := range table.Texts("subject") {
			change := stats.NewEstimate(math.NaN(), math.NaN(), 0)
			if at, ok := rows[[2]string{subject, table.Texts(treatment)[row]}]; ok {
				if change = (stats.Estimate{}); !scores.Samples[row].Equal(base.Samples[at]) {
					change = stats.Subtract(scores.Samples[row], base.Samples[at], base.Streams[at].Rand()).Estimate
				}
			}
			labels.Row().Text(swept.Setting).Text(swept.Value)
			changes.Row().Real(change.Mean).Real(change.Low).Real(change.High)
		}
		all.Merge(results.Set{results.New("sweep", slices.Concat(labels.Columns, table.Columns, changes.Columns)...)})
	}
	return Scores{Table: all, Measure: base.Measure, Label: base.Label}, nil
}

// A sweepSection shows the table "sweep", with a figure for each setting.
type sweepSection struct{ Results work.Ref[Scores] }

func planSweep(base Plan, variants []Variant) sweepSection {
	var values []sweptValue
	for _, v := range variants {
		if v.Setting != "" {
			values = append(values, sweptValue{v.Setting, v.Value, v.Plan.Scores()})
		}
	}
	if values == nil {
		return sweepSection{}
	}
	return sweepSection{work.AddLocal("analyse", "sweep", sweep{base.Scores(), values})}
}

func (s sweepSection) compose(c *work.Context) []figures.Section {
	if s.Results.Unit() == nil {
		return nil
	}
	scores := s.Results.Get(c)
	t := scores.Table[0]
	view := sweepView{scores, t.Columns[3].Name, len(t.Distinct("subject")) > 1}
	section := figures.Section{Heading: "Sweeps", Paragraphs: []string{
		"Each setting is varied by itself, with the others at the config's values. Rows that no setting affects are only in the CSV file.",
	}}
	for _, setting := range t.Distinct("setting") {
		section.Figures = append(section.Figures, view.figure(setting, view.affected(t.Where("setting", setting))))
	}
	shown := []string{"setting", "value", view.treatment}
	if view.several {
		shown = slices.Insert(shown, 0, "subject")
	}
	for _, column := range t.Columns {
		if strings.HasSuffix(column.Name, "_mean") {
			shown = append(shown, column.Name)
		}
	}
	section.Tables = []figures.Table{{
		Data: t, Caption: scores.Label + " at each swept value.", View: view.affected(t).Select(append(shown, "change_low", "change_high")...),
		Headers: map[string]string{"alpha_mean": "α", "change_mean": "Change", "change_low": "Low", "change_high": "High"},
		Note:    "Change is the difference from the config's own value, with its 95% interval.",
	}}
	return []figures.Section{section}
}

type sweepView struct {
	Scores
	treatment string // its column
	several   bool   // subjects
}

// affected returns the rows of the treatments whose results vary, or all if none does.
func (v sweepView) affected(t *results.Table) *results.Table {
	varied := t.Filter(func(row int) bool { return t.Numbers("change_mean")[row] != 0 }).Distinct(v.treatment)
	if len(varied) == 0 {
		return t
	}
	return t.Where(v.treatment, varied...)
}

func sweepFigureName(setting string) string { return "sweep-" + strings.ReplaceAll(setting, ".", "-") }

func (v sweepView) figure(setting string, t *results.Table) figures.Figure {
	f := figures.Figure{
		Name: sweepFigureName(setting), Data: t.Name, Wide: v.several,
		Caption: fmt.Sprintf("%s as %s varies: means, with 95%% intervals.", v.Label, setting),
	}
	mean, low, high := v.Measure+"_mean", v.Measure+"_low", v.Measure+"_high"
	if values, ok := numeric(t.Texts("value")); ok {
		x := results.New("", results.Real("x", 0))
		for _, value := range values {
			x.Row().Real(value)
		}
		chart := figures.Curves{
			Table: results.New(t.Name, slices.Concat(t.Columns, x.Columns)...), X: "x", Y: mean, Low: low, High: high, Series: v.treatment,
			XLabel: setting, YLabel: v.Label, Markers: true, LogX: slices.Min(values) > 0 && slices.Max(values) >= 10*slices.Min(values),
		}
		if v.several {
			chart.Facet = "subject"
		}
		f.Chart = chart
		return f
	}
	chart := figures.Dots{Table: t, Row: v.treatment, Series: "value", X: mean, Low: low, High: high, XLabel: v.Label}
	if v.several { // subjects differ far more than settings do
		chart.X, chart.Low, chart.High, chart.XLabel = "change_mean", "change_low", "change_high", "Change in "+strings.ToLower(v.Label)
		chart.Group, chart.Row, chart.Rule = v.treatment, "subject", &figures.Rule{}
		f.Wide, f.Caption = false, fmt.Sprintf("%s as %s varies, with 95%% intervals.", chart.XLabel, setting)
	}
	f.Chart = chart
	return f
}

func numeric(texts []string) ([]float64, bool) {
	values := make([]float64, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = strconv.ParseFloat(text, 64); err != nil {
			return nil, false
		}
	}
	return values, true
}
