// Package report arranges an On-Off run's result tables into the sections,
// figures and captions of its report.
package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"onoff/figures"
	"onoff/figures/results"
	"onoff/pipeline/config"
)

// A composer builds the sections for which a run has tables.
type composer struct {
	cfg     *config.Config
	tables  results.Set
	targets []string
}

// Compose returns the report on the tables that package analysis made.
func Compose(cfg *config.Config, tables results.Set) figures.Report {
	strategies := tables.Table("strategies")
	c := composer{cfg: cfg, tables: tables, targets: strategies.Distinct("subject")}
	r := figures.Report{
		Title: cmp.Or(cfg.Title, "Testing strategies compared"),
		Intro: []string{fmt.Sprintf("Each strategy's session was simulated %d times on measured test outcomes, from seed %d. "+
			"Intervals are 95%% intervals of a mean; where sessions share a history, whole histories are the units.", cfg.Repetitions, cfg.Seed)},
		Series: strategies.Distinct("strategy"),
	}
	for _, section := range []figures.Section{
		c.verdicts(), c.data(), c.ranks(), c.strategies(), c.online(), c.learners(), c.choice(), c.readings(), c.sweep(),
	} {
		if len(section.Tables) > 0 {
			r.Sections = append(r.Sections, section)
		}
	}
	numbers := tables.Table("numbers")
	for i, name := range numbers.Texts("name") {
		r.Numbers = append(r.Numbers, figures.Number{Name: name, Value: numbers.Texts("value")[i]})
	}
	for _, name := range []string{"sessions", "splits"} {
		if t := tables.Table(name); t != nil {
			r.Data = append(r.Data, t)
		}
	}
	return r
}

func (c composer) verdicts() figures.Section {
	s := figures.Section{Heading: "Claims", Paragraphs: []string{
		"Each claim of the On-Off paper (Cotroneo, Pietrantuono and Russo, ICSE 2013, section IV) that this experiment can test, judged by fixed rules. " +
			"On a subject that the paper did not study, a verdict says only whether its finding carries over.",
	}}
	if goals := c.tables.Table("goals"); goals != nil {
		s.Tables = append(s.Tables, figures.Table{Data: goals, Caption: "Goals, measured against on-off."})
	}
	s.Tables = append(s.Tables, figures.Table{
		Data: c.tables.Table("claims"), Caption: "The paper's claims, and what we measured.",
		Note: "A beats B is reproduced if the 95% interval of the difference in final faults is above 0 and A12 is at least 0.56, and partly " +
			"if the interval for final faults or for area is above 0. A Balance is reproduced within 10 points of the paper's, α within 0.1, " +
			"and the gap to full within 1 fault; each partly within twice that. The top five metrics need four in common, or three. " +
			"A choice is reproduced if it is ours in most histories, and partly if it is our second.",
	})
	return s
}

func (c composer) data() figures.Section {
	subjects := c.tables.Table("subjects")
	s := figures.Section{Heading: "The data", Items: slices.Clone(c.cfg.Notes), Tables: []figures.Table{{
		Data: subjects, View: defined(subjects), Caption: c.caption("Table II", "The subject programs."),
		Note: "Revealed counts the faults that at least one test reveals. Cyclomatic is the mean over functions.",
	}}}
	if notes := c.tables.Table("notes"); notes != nil {
		s.Items = append(s.Items, notes.Texts("note")...)
	}
	if curves := c.tables.Table("history_curves"); curves != nil {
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
	if c.cfg.Paper == nil {
		return text
	}
	return fmt.Sprintf("%s (The paper's %s.)", text, inPaper)
}

// facet returns the column by which a figure has a panel for each target, if there are several.
func (c composer) facet() string {
	if len(c.targets) > 1 {
		return "subject"
	}
	return ""
}

// defined returns the table without the numeric columns that hold no value.
func defined(t *results.Table) *results.Table {
	return results.New(t.Name, slices.DeleteFunc(slices.Clone(t.Columns), func(c results.Column) bool {
		return c.Kind != results.TextKind && !slices.ContainsFunc(c.Numbers(), func(v float64) bool { return !math.IsNaN(v) })
	})...)
}

// view returns those of the named columns that the table has and that hold a value.
func view(t *results.Table, columns ...string) *results.Table {
	t = defined(t)
	return t.Select(slices.DeleteFunc(slices.Clone(columns), func(name string) bool {
		return !slices.ContainsFunc(t.Columns, func(c results.Column) bool { return c.Name == name })
	})...)
}

// targetView is view, led by the target's name if there are several.
func (c composer) targetView(t *results.Table, columns ...string) *results.Table {
	return view(t, append([]string{c.facet()}, columns...)...)
}
