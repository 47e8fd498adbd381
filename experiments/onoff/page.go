package onoff

import (
	"fmt"
	"slices"
	"strings"

	"onoff/experiments/benchmark"
	"onoff/experiments/offline"
	"onoff/experiments/strategy"
	"onoff/experiments/verdict"
	"onoff/figures"
	"onoff/figures/results"
	"onoff/pipeline/work"
)

// page adds the paper's sections to those of the comparison.
type page struct {
	benchmark.Page
	Paper     *Paper
	Settings  offline.Settings
	Selection string
}

type composer struct {
	benchmark.Composer
	cfg page
}

// inPaper gives the paper's own number for the figures and tables that redo one of its.
var inPaper = map[string]string{
	"fig1-history": "Figure 1", "fig2-allocation": "Figure 2", "fig3-alpha": "Figure 3", "fig4-techniques": "Figure 4", "fig5-combinations": "Figure 5",
	"fig6-pure-online-allocation": "Figure 6", "fig7-pure": "Figure 7",
	"subjects": "Table II", "classifiers": "Table III", "wilcoxon": "Table IV", "cross_prediction": "Table V",
}

func (p page) Compose(ctx *work.Context) figures.Report {
	c := composer{p.Composer(ctx), p}
	sections := []figures.Section{
		c.claims(), c.Goals(), c.Overall(), c.Groups(), c.Strategies(), c.controls(), c.untested(), c.readings(), c.online(), c.learners(), c.choice(), c.Faults(), c.data(),
	}
	opening, shown := c.MainFigures(), map[string]bool{}
	for _, s := range sections {
		for i, f := range s.Figures {
			if shown[f.Name] = true; p.Paper != nil && c.Baseline == strategy.OnOff {
				s.Figures[i].InPaper = inPaper[f.Name]
			}
		}
		for i, t := range s.Tables {
			if shown[t.Data.Name] = true; p.Paper != nil {
				s.Tables[i].InPaper = inPaper[t.Data.Name]
			}
		}
	}
	if p.Paper != nil && len(c.Targets) == 1 && shown["fig4-techniques"] {
		opening = []string{"fig4-techniques"}
	}
	for _, name := range []string{"claims", "controls"} {
		dropAbsentEvidence(c.Set.Table(name), shown)
	}
	r := c.Report(ctx, c.findings(), opening, sections...)
	r.Authors = "Cotroneo et al."
	if splits := c.Set.Table("splits"); splits != nil {
		r.Data = append(r.Data, splits)
	}
	return r
}

// dropAbsentEvidence removes the links to figures that this run, with its targets and baseline, does not draw.
func dropAbsentEvidence(t *results.Table, shown map[string]bool) {
	if t == nil {
		return
	}
	links := slices.Clone(t.Texts("evidence"))
	for row := range links {
		links[row] = strings.Join(slices.DeleteFunc(strings.Split(links[row], "; "), func(name string) bool { return !shown[name] }), "; ")
	}
	t.SetTexts("evidence", links)
}

func (p page) Summary(ctx *work.Context) (string, error) {
	c := composer{p.Composer(ctx), p}
	if p.Paper == nil {
		return p.Page.Summary(ctx)
	}
	return c.Screen(c.findings()[1:], c.Set.Table("claims")), nil
}

// findings says what the method is, what it was run on, and how its claims fared.
func (c composer) findings() []string {
	if c.cfg.Paper == nil {
		return c.Findings()
	}
	claims := c.Set.Table("claims")
	findings := []string{
		"On-Off (Cotroneo, Pietrantuono and Russo, \"A Learning-Based Method for Combining Testing Techniques\", ICSE 2013) divides a test budget among testing " +
			"techniques. It starts from a model of past programs, and then moves tests toward the techniques that find faults. We simulated it and its rivals on " + c.Scope() + ".",
		c.Set.Table("finding").Texts("finding")[0],
		fmt.Sprintf("We give %d verdicts on the paper's claims: %s. A claim about the learners gets one for each of two readings. Another %d claims get no verdict, for the reasons given below. "+
			"Our data are not the authors', so a claim that fails here may hold on theirs.", claims.Len(), verdict.Tally(claims), c.Set.Table("untested_claims").Len()),
	}
	if len(c.Targets) > 1 {
		findings = append(findings, c.Findings()[1:]...)
	}
	return slices.DeleteFunc(findings, func(s string) bool { return s == "" })
}

const rules = "A beats B is reproduced if the 95% interval of the difference in final faults is above 0 and A12 is at least 0.56. It is partly reproduced " +
	"if that interval is above 0, or if the interval for area is and final faults show no significant loss. " +
	"Over several subjects, differences are in percentage points of the faults, and the share of subjects won takes the place of A12. " +
	"A Balance is reproduced within 10 points of the paper's, α within 0.1, the first allocation within 5% of its tests, and the gap to `full` within one fault; " +
	"each is partly reproduced within twice that. Where readings use the paper's own model, α and the first allocation get the best verdict of those. " +
	"The top five metrics need four in common, or three for partly. The lowest PD needs 90, or 80. Wilcoxon's tests need every pair to agree, or every difference that the paper found. " +
	"A choice is reproduced only if it is ours, in most histories; it is partly reproduced if it is our most frequent one."

func (c composer) claims() figures.Section {
	if c.cfg.Paper == nil {
		return figures.Section{}
	}
	s := figures.Section{Heading: "The paper's claims", Tables: []figures.Table{
		{Data: c.Set.Table("claims"), Caption: "The paper's claims, the main ones first, and what we measured. Brackets hold 95% intervals.", Note: rules},
	}}
	if t := c.Set.Table("claims_by_group"); t != nil {
		s.Tables = append(s.Tables, figures.Table{
			Data: t, View: t.Pivot("group", "verdict", "claim"), Caption: "The same claims within each group of at least six subjects.",
			Note: "Subjects of one group are not independent, so a claim is safer if it holds in every group. The CSV file has the measurements.",
		})
	}
	return s
}

func (c composer) untested() figures.Section {
	if c.cfg.Paper == nil {
		return figures.Section{}
	}
	return figures.Section{Heading: "Claims without a verdict", Tables: []figures.Table{
		{Data: c.Set.Table("untested_claims"), Caption: "Statements of the paper that are not judged or cannot be tested, and why."},
	}}
}

func (c composer) controls() figures.Section {
	t := c.Set.Table("controls")
	if t == nil {
		return figures.Section{}
	}
	return figures.Section{Heading: "Our controls", Tables: []figures.Table{{
		Data: t, Caption: "Checks of our own. The paper does not make them, and they are not counted among its claims.",
		Note: fmt.Sprintf("Level with means that an equivalence test puts the difference within the margin, which is %.3g%% of the revealed faults.", 100*c.Margin),
	}}}
}

func (c composer) data() figures.Section {
	s, curves := c.Data(), c.Set.Table("history_curves")
	if curves == nil {
		return s
	}
	s.Tables = append(s.Tables, figures.Table{Data: curves, CSVOnly: true, Caption: "Failures in the history's sessions."})
	if len(curves.Distinct("subject")) <= benchmark.MostPanels {
		s.Figures = append(s.Figures, figures.Figure{
			Name: "fig1-history", Data: curves.Name, Caption: "Cumulative failures in the history's sessions: the mean over draws, with its 95% interval.",
			Chart: figures.Curves{
				Table: curves, X: "tests", Y: "failures_mean", Low: "failures_low", High: "failures_high", Series: "subject",
				XLabel: "Tests executed", YLabel: "Failures", FromZero: true,
			},
		})
	}
	return s
}

func (c composer) readings() figures.Section {
	t := c.Set.Table("readings")
	if t == nil {
		return figures.Section{}
	}
	return figures.Section{
		Heading:    "How far the verdicts depend on our readings",
		Paragraphs: []string{"Each reading changes the experiment, and the claims about strategies are judged again. The last section lists the changes."},
		Tables: []figures.Table{{
			Data: t, View: t.Pivot("reading", "verdict", "claim"), Caption: "Verdicts under each reading.",
			Note: "The CSV file gives the measurements behind each verdict.",
		}},
	}
}

// online returns the section on how the iterations divide the tests.
func (c composer) online() figures.Section {
	s := figures.Section{Heading: "Online learning"}
	allocation, alpha := c.Set.Table("allocation"), c.Set.Table("alpha")
	if allocation == nil {
		return s
	}
	s.Tables = []figures.Table{{Data: allocation, CSVOnly: true, Caption: "Tests given to each technique in each iteration."}}
	if alpha != nil {
		s.Tables = append(s.Tables, figures.Table{Data: alpha, CSVOnly: true, Caption: "The α in force at each step."})
	}
	if len(c.Targets) > benchmark.MostPanels {
		return s
	}
	s.Figures = c.allocationFigure("fig2-allocation", strategy.OnOff)
	if alpha != nil {
		chart := figures.Curves{
			Table: alpha, X: "tests", Y: "alpha_mean", Low: "alpha_low", High: "alpha_high", Facet: c.Facet(),
			XLabel: "Tests executed", YLabel: "Learning factor α",
		}
		caption := "The weight α that on-off gives to history, from its second iteration: the mean, with its 95% interval."
		if readings := c.Set.Table("alpha_by_reading"); readings != nil && readings.Len() > alpha.Len() {
			chart.Table, chart.Series, caption = readings, "reading", caption+" The default reading uses the models that our histories choose."
			s.Tables = append(s.Tables, figures.Table{Data: readings, CSVOnly: true, Caption: "The same, with the paper's own model too."})
		}
		if paper := c.cfg.Paper; paper != nil && paper.Alpha > 0 {
			chart.Rule = &figures.Rule{Value: paper.Alpha, Label: "as printed"}
		}
		s.Figures = append(s.Figures, figures.Figure{Name: "fig3-alpha", Data: chart.Table.Name, Chart: chart, Wide: len(c.Targets) > 1, Caption: caption})
	}
	s.Figures = append(s.Figures, c.allocationFigure("fig6-pure-online-allocation", strategy.PureOnline)...)
	return s
}

func (c composer) allocationFigure(name, of string) []figures.Figure {
	t := c.Set.Table("allocation").Where("strategy", of)
	if t.Len() == 0 {
		return nil
	}
	return []figures.Figure{{
		Name: name, Data: t.Name, Wide: len(c.Targets) > 1,
		Caption: "Tests that " + of + " gives to each technique: means over the iterations that every session reaches, with 95% intervals.",
		Chart: figures.Curves{
			Table: t, X: "iteration", Y: "tests_mean", Low: "tests_low", High: "tests_high", Series: "technique", Facet: c.Facet(),
			XLabel: "Iteration", YLabel: "Tests assigned", Markers: true, FromZero: true,
		},
	}}
}
