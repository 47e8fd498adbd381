package onoff

import (
	"fmt"
	"slices"
	"strings"

	"onoff/experiments/benchmark"
	"onoff/experiments/offline"
	"onoff/figures"
	"onoff/figures/results"
	"onoff/pipeline/config"
	"onoff/pipeline/work"
)

// page adds the paper's sections to those of the comparison.
type page struct {
	benchmark.Page
	Paper     *Paper
	Settings  offline.Settings
	Selection string
	Readings  []config.Reading
}

type composer struct {
	benchmark.Composer
	cfg page
}

// inPaper gives the paper's own number for the comparison's figures and tables.
var inPaper = map[string]string{"subjects": "Table II", "fig4-techniques": "Figure 4", "fig5-combinations": "Figure 5", "fig7-pure": "Figure 7"}

func (p page) Compose(ctx *work.Context) figures.Report {
	c := composer{p.Composer(ctx), p}
	r := c.Report(ctx, c.Goals(), c.verdicts(), c.data(), c.Ranks(), c.Strategies(), c.online(), c.learners(), c.choice(), c.readings())
	for _, section := range r.Sections {
		for i, f := range section.Figures {
			section.Figures[i].Caption = c.caption(inPaper[f.Name], f.Caption)
		}
		for i, t := range section.Tables {
			section.Tables[i].Caption = c.caption(inPaper[t.Data.Name], t.Caption)
		}
	}
	if splits := c.Set.Table("splits"); splits != nil {
		r.Data = append(r.Data, splits)
	}
	return r
}

func (p page) Summary(ctx *work.Context) (string, error) {
	c := p.Composer(ctx)
	var text strings.Builder
	if err := c.Set.Table("claims").Select("verdict", "claim").Write(&text, results.FormatText); err != nil {
		return "", err
	}
	return c.Headlines(text.String())
}

func (c composer) verdicts() figures.Section {
	return figures.Section{
		Heading: "Claims",
		Paragraphs: []string{
			"Each claim of the On-Off paper (Cotroneo, Pietrantuono and Russo, ICSE 2013, section IV) that this experiment can test, judged by fixed rules. " +
				"On a subject that the paper did not study, a verdict says only whether its finding carries over.",
		},
		Tables: []figures.Table{{
			Data: c.Set.Table("claims"), Caption: "The paper's claims, and what we measured.",
			Note: "A beats B is reproduced if the 95% interval of the difference in final faults is above 0 and A12 is at least 0.56, and partly " +
				"if the interval for final faults is above 0, or that for area without a significant loss in final faults. A Balance is reproduced within 10 points of the paper's, α within 0.1, " +
				"and the gap to full within 1 fault; each partly within twice that. The top five metrics need four in common, or three. " +
				"A choice is reproduced if it is ours in most histories.",
		}},
	}
}

func (c composer) data() figures.Section {
	s := c.Data()
	if curves := c.Set.Table("history_curves"); curves != nil {
		s.Tables = append(s.Tables, figures.Table{Data: curves, CSVOnly: true, Caption: "Failures in the history's sessions."})
		s.Figures = append(s.Figures, figures.Figure{
			Name: "fig1-history", Data: curves.Name,
			Caption: c.caption("Figure 1", "Cumulative failures in the history's sessions: the mean over draws, with its 95% interval."),
			Chart: figures.Curves{
				Table: curves, X: "tests", Y: "failures_mean", Low: "failures_low", High: "failures_high", Series: "subject",
				XLabel: "Tests executed", YLabel: "Failures", FromZero: true,
			},
		})
	}
	return s
}

// caption names the paper's own table or figure, in a run that is compared with the paper.
func (c composer) caption(inPaper, text string) string {
	if c.cfg.Paper == nil || inPaper == "" {
		return text
	}
	return fmt.Sprintf("%s (The paper's %s.)", text, inPaper)
}

func (c composer) readings() figures.Section {
	t := c.Set.Table("readings")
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
