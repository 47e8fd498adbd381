package onoff

import (
	"fmt"
	"strings"

	"onoff/experiments/strategy"
	"onoff/figures"
)

const commonIterations = " over the iterations that every session reaches, with 95% intervals."

func (c composer) online() figures.Section {
	s := figures.Section{Heading: "Online learning"}
	allocation := c.Set.Table("allocation")
	if allocation == nil {
		return s
	}
	s.Paragraphs = c.firstAllocation()
	s.Tables = []figures.Table{{Data: allocation, CSVOnly: true, Caption: "Tests given to each technique in each iteration."}}
	s.Figures = c.allocationFigure("fig2-allocation", "Figure 2", strategy.OnOff)
	if alpha := c.Set.Table("alpha"); alpha != nil {
		chart := figures.Curves{
			Table: alpha, X: "tests", Y: "alpha_mean", Low: "alpha_low", High: "alpha_high", Facet: c.Facet(),
			XLabel: "Tests executed", YLabel: "Learning factor α",
		}
		if paper := c.cfg.Paper; paper != nil && paper.Alpha > 0 {
			chart.Rule = &figures.Rule{Value: paper.Alpha, Label: "the paper"}
		}
		s.Tables = append(s.Tables, figures.Table{Data: alpha, CSVOnly: true, Caption: "The α in force at each step."})
		s.Figures = append(s.Figures, figures.Figure{
			Name: "fig3-alpha", Data: alpha.Name, Chart: chart, Wide: len(c.Targets) > 1,
			Caption: c.caption("Figure 3", "The weight α that on-off gives to history, from its second iteration: the mean, with its 95% interval."),
		})
	}
	s.Figures = append(s.Figures, c.allocationFigure("fig6-pure-online-allocation", "Figure 6", strategy.PureOnline)...)
	return s
}

func (c composer) allocationFigure(name, inPaper, of string) []figures.Figure {
	t := c.Set.Table("allocation").Where("strategy", of)
	if t.Len() == 0 {
		return nil
	}
	return []figures.Figure{{
		Name: name, Data: t.Name, Wide: len(c.Targets) > 1,
		Caption: c.caption(inPaper, "Tests that "+of+" gives to each technique: means"+commonIterations),
		Chart: figures.Curves{
			Table: t, X: "iteration", Y: "tests_mean", Low: "tests_low", High: "tests_high", Series: "technique", Facet: c.Facet(),
			XLabel: "Iteration", YLabel: "Tests assigned", Markers: true, FromZero: true,
		},
	}}
}

// firstAllocation sets Equation 1's result beside the paper's.
func (c composer) firstAllocation() []string {
	paper := c.cfg.Paper
	if paper == nil || paper.FirstTests == nil {
		return nil
	}
	t := c.Set.Table("allocation").Where("subject", paper.Target).Where("strategy", strategy.OnOff)
	var parts []string
	for row, technique := range t.Texts("technique") {
		if printed, ok := paper.FirstTests[technique]; ok && t.Numbers("iteration")[row] == 1 {
			parts = append(parts, fmt.Sprintf("%.1f to %s (the paper: %d)", t.Numbers("tests_mean")[row], technique, printed))
		}
	}
	if parts == nil {
		return nil
	}
	return []string{"On average, on-off's first iteration gives these numbers of tests: " + strings.Join(parts, ", ") + "."}
}
