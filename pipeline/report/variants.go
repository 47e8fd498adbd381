package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"onoff/figures"
	"onoff/figures/results"
)

func (c composer) readings() figures.Section {
	t := c.tables.Table("readings")
	if t == nil {
		return figures.Section{}
	}
	s := figures.Section{
		Heading:    "How far the verdicts depend on our readings",
		Paragraphs: []string{"Each reading changes the experiment in one way, and the claims about strategies are judged again."},
		Tables: []figures.Table{{
			Data: t, View: t.Pivot("reading", "verdict", "claim"), Caption: "Verdicts under each reading.",
			Note: "The CSV file gives the measurements behind each verdict.",
		}},
	}
	for _, reading := range c.cfg.Readings {
		if slices.Contains(t.Texts("reading"), reading.Name) {
			s.Items = append(s.Items, reading.Name+": "+strings.Join(reading.Set, "; "))
		}
	}
	return s
}

func (c composer) sweep() figures.Section {
	t := c.tables.Table("sweep")
	if t == nil {
		return figures.Section{}
	}
	s := figures.Section{Heading: "Sweeps", Paragraphs: []string{
		"Each setting is varied by itself, with the others at the config's values. Strategies that no setting affects are only in the CSV file.",
	}}
	for _, setting := range t.Distinct("setting") {
		s.Figures = append(s.Figures, c.sweepFigure(setting, affected(t.Where("setting", setting))))
	}
	s.Tables = []figures.Table{{
		Data: t, Caption: "Faults found at each swept value.",
		View:    c.targetView(affected(t), "setting", "value", "strategy", "faults_mean", "alpha_mean", "change_mean", "change_low", "change_high"),
		Headers: map[string]string{"faults_mean": "Faults", "alpha_mean": "α", "change_mean": "Change", "change_low": "Low", "change_high": "High"},
		Note:    "Change is the difference in faults from the config's own value, with its 95% interval. α is its mean over the session: the higher, the better the chosen model predicted the target.",
	}}
	return s
}

// affected returns the rows of the strategies whose results vary, or all if none does.
func affected(t *results.Table) *results.Table {
	varied := t.Filter(func(row int) bool { return t.Numbers("change_mean")[row] != 0 }).Distinct("strategy")
	if len(varied) == 0 {
		return t
	}
	return t.Where("strategy", varied...)
}

func (c composer) sweepFigure(setting string, t *results.Table) figures.Figure {
	f := figures.Figure{
		Name: "sweep-" + strings.ReplaceAll(setting, ".", "-"), Data: t.Name, Wide: len(c.targets) > 1,
		Caption: fmt.Sprintf("%s, at the end of the budget, as %s varies.", meanCurves, setting),
	}
	if values, ok := numeric(t.Texts("value")); ok {
		t.Add(results.Real("x", 0).WithNumbers(values))
		f.Chart = figures.Curves{
			Table: t, X: "x", Y: "faults_mean", Low: "faults_low", High: "faults_high", Series: "strategy", Facet: c.facet(),
			XLabel: setting, YLabel: "Faults found", Markers: true, LogX: slices.Min(values) > 0 && slices.Max(values) >= 10*slices.Min(values),
		}
		return f
	}
	chart := figures.Dots{Table: t, Row: "strategy", Series: "value", X: "faults_mean", Low: "faults_low", High: "faults_high", XLabel: "Faults found"}
	if len(c.targets) > 1 { // subjects differ far more than settings do
		chart.X, chart.Low, chart.High, chart.XLabel = "change_mean", "change_low", "change_high", "Change in faults found"
		chart.Group, chart.Row, chart.Rule = "strategy", "subject", &figures.Rule{}
		f.Wide, f.Caption = false, fmt.Sprintf("Change in the faults found as %s varies, with 95%% intervals.", setting)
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
