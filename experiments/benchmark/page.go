package benchmark

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"onoff/figures"
	"onoff/figures/results"
	"onoff/pipeline"
	"onoff/pipeline/config"
	"onoff/pipeline/work"
)

// A Page arranges the result tables for readers.
type Page struct {
	Tables       []pipeline.Tables // those of a later one replace those of an earlier one
	Sessions     pipeline.Tables
	Seed         int64
	Repetitions  int
	Notes        []string
	Leader       string // the strategy that the goals are about
	Significance float64
}

// Report implements pipeline.Plan.
func (p *Plan) Report(variants []pipeline.Variant) (pipeline.Report, error) {
	return pipeline.Report{Page: p.Page(variants), Labels: p.Labels()}, nil
}

// Of returns the plan of a variant of this study, or of one that builds on it.
func Of(variant pipeline.Variant) *Plan {
	return variant.Plan.(interface{ benchmark() *Plan }).benchmark()
}

func (p *Plan) benchmark() *Plan { return p }

// Page plans the page of the comparison.
func (p *Plan) Page(variants []pipeline.Variant) Page {
	s, all := p.Study, []variantTargets{{config.Unvaried, p.Targets}}
	for _, v := range variants {
		all = append(all, variantTargets{v.Name, Of(v).Targets})
	}
	return Page{
		Tables: []pipeline.Tables{p.Tables()}, Sessions: work.AddLocal("export", "sessions", exportSessions{all}),
		Seed: s.Seed, Repetitions: s.Repetitions, Notes: s.Notes, Leader: cmp.Or(s.Goals, &Goals{}).Strategy, Significance: s.Significance,
	}
}

// A Composer builds the sections for which a run has tables.
type Composer struct {
	Page
	Set     results.Set
	Targets []string
}

// Composer reads the page's tables.
func (p Page) Composer(c *work.Context) Composer {
	composer := Composer{Page: p}
	for _, tables := range slices.Backward(p.Tables) {
		composer.Set = append(composer.Set, tables.Get(c)...)
	}
	composer.Targets = composer.Set.Table("strategies").Distinct("subject")
	return composer
}

// Compose implements pipeline.Page.
func (p Page) Compose(ctx *work.Context) figures.Report {
	c := p.Composer(ctx)
	return c.Report(ctx, c.Goals(), c.Data(), c.Ranks(), c.Strategies())
}

// Report returns a report with those of the sections that have tables.
func (c Composer) Report(ctx *work.Context, sections ...figures.Section) figures.Report {
	r := figures.Report{
		Title: "Testing strategies compared",
		Intro: []string{fmt.Sprintf("Each strategy's session was simulated %d times on measured test outcomes, from seed %d. "+
			"Intervals are 95%% intervals of a mean; where sessions share a history, whole histories are the units.", c.Repetitions, c.Seed)},
		Series:   c.Set.Table("strategies").Distinct("strategy"),
		Sections: slices.DeleteFunc(sections, func(s figures.Section) bool { return len(s.Tables) == 0 }),
		Data:     c.Sessions.Get(ctx),
	}
	numbers := c.Set.Table("numbers")
	for i, name := range numbers.Texts("name") {
		r.Numbers = append(r.Numbers, figures.Number{Name: name, Value: numbers.Texts("value")[i]})
	}
	return r
}

// Goals returns the section on the config's goals.
func (c Composer) Goals() figures.Section {
	goals := c.Set.Table("goals")
	if goals == nil {
		return figures.Section{}
	}
	return figures.Section{Heading: "Goals", Tables: []figures.Table{{Data: goals, Caption: "Goals, measured against on-off."}}}
}

// Data returns the section on the subjects.
func (c Composer) Data() figures.Section {
	subjects := c.Set.Table("subjects")
	s := figures.Section{Heading: "The data", Items: slices.Clone(c.Notes), Tables: []figures.Table{{
		Data: subjects, View: Defined(subjects), Caption: "The subject programs.",
		Note: "Revealed counts the faults that at least one test reveals. Cyclomatic is the mean over functions.",
	}}}
	if notes := c.Set.Table("notes"); notes != nil {
		s.Items = append(s.Items, notes.Texts("note")...)
	}
	return s
}

// Summary implements pipeline.Page.
func (p Page) Summary(ctx *work.Context) (string, error) { return p.Composer(ctx).Headlines("") }

// Headlines returns the strategies' results, then the goals or else the given verdicts, then what was left out.
func (c Composer) Headlines(verdicts string) (string, error) {
	headline := View(c.Set.Table("strategies"), "subject", "strategy", "budget", "faults_mean", "faults_low", "faults_high", "saving")
	if ranks := c.Set.Table("ranks"); ranks != nil {
		headline = Defined(ranks)
	}
	var text bytes.Buffer
	if err := headline.Write(&text, results.FormatText); err != nil {
		return "", err
	}
	text.WriteByte('\n')
	if goals := c.Set.Table("goals"); goals == nil {
		text.WriteString(verdicts)
	} else if err := goals.Write(&text, results.FormatText); err != nil {
		return "", err
	}
	if notes := c.Set.Table("notes"); notes != nil {
		text.WriteByte('\n')
		for _, note := range notes.Texts("note") {
			fmt.Fprintln(&text, "Note:", note)
		}
	}
	return text.String(), nil
}

// Facet returns the column by which a figure has a panel for each target, if there are several.
func (c Composer) Facet() string {
	if len(c.Targets) > 1 {
		return "subject"
	}
	return ""
}

// Defined returns the table without the numeric columns that hold no value.
func Defined(t *results.Table) *results.Table {
	return results.New(t.Name, slices.DeleteFunc(slices.Clone(t.Columns), func(c results.Column) bool {
		return c.Kind != results.TextKind && !slices.ContainsFunc(c.Numbers(), func(v float64) bool { return !math.IsNaN(v) })
	})...)
}

// View returns those of the named columns that the table has and that hold a value.
func View(t *results.Table, columns ...string) *results.Table {
	t = Defined(t)
	return t.Select(slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return !t.Has(name) })...)
}

// TargetView is View, led by the target's name if there are several.
func (c Composer) TargetView(t *results.Table, columns ...string) *results.Table {
	return View(t, append([]string{c.Facet()}, columns...)...)
}
