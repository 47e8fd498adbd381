package benchmark

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/figures"
	"onoff/figures/results"
	"onoff/pipeline"
	"onoff/pipeline/config"
	"onoff/pipeline/work"
)

// A Setup is what every page of a report knows of the study.
type Setup struct {
	Cost       session.Cost
	Strategies []string
	Named      []string // the strategies and pools that the user named
	Baseline   string
	Leader     string // whose comparisons are shown: the goals' strategy, or else the baseline
	Margin     float64
}

// A Page arranges the result tables for readers.
type Page struct {
	Setup
	Tables       []pipeline.Tables // a later one's tables replace an earlier one's of the same name
	Sessions     pipeline.Tables
	Seed         int64
	Repetitions  int
	Significance float64
	Notes        []string // the config's
}

// Of returns the plan of a variant of this study, or of one that builds on it.
func Of(variant pipeline.Variant) *Plan {
	return variant.Plan.(interface{ benchmark() *Plan }).benchmark()
}

func (p *Plan) benchmark() *Plan { return p }

// Report implements pipeline.Plan. Its Page is a [Page].
func (p *Plan) Report(variants []pipeline.Variant) (pipeline.Report, error) {
	s, sessions := p.Study, []variantTargets{{config.Unvaried, p.Targets}}
	for _, v := range variants {
		sessions = append(sessions, variantTargets{v.Name, Of(v).Targets})
	}
	setup := Setup{Cost: s.Cost, Strategies: p.Strategies, Baseline: p.Baseline, Leader: p.Baseline, Margin: s.Margin}
	builtIn := strategy.BuiltIn()
	setup.Named = slices.DeleteFunc(slices.Clone(p.Strategies), func(name string) bool { return slices.Contains(builtIn, name) })
	if s.Goals != nil && slices.Contains(p.Strategies, s.Goals.Strategy) {
		setup.Leader = s.Goals.Strategy
	}
	each, all := p.Tables()
	report := pipeline.Report{Labels: p.labels(), Figures: map[string][]string{}, Long: map[string][]pipeline.Tables{}, Page: Page{
		Setup: setup, Tables: []pipeline.Tables{all}, Sessions: work.AddLocal("export", "sessions", exportSessions{sessions}),
		Seed: s.Seed, Repetitions: s.Repetitions, Significance: s.Significance, Notes: s.Notes,
	}}
	for _, name := range p.longTables() {
		report.Long[name] = each
	}
	for _, name := range figureNames {
		report.Figures[name] = p.Strategies
	}
	for i := 0; s.ExportOrders > 0 && i < len(p.Targets); i++ {
		report.Files = append(report.Files, work.AddLocal("export", "orders on "+p.Targets[i].Name, exportOrders{p.Targets[i]}))
	}
	for i := 0; len(each) > 1 && i < len(each); i++ {
		t := p.Targets[i]
		var notes []string
		for _, n := range p.targets[i].notes {
			notes = append(notes, n.Before+n.Subject+n.After)
		}
		report.Details = append(report.Details, pipeline.Detail{Name: t.Name, Page: subjectPage{setup, t.Name, t.Group, each[i], notes}})
	}
	return report, nil
}

// labels states full's larger budget in its label.
func (p *Plan) labels() map[string]string {
	var paces []int
	for _, t := range p.Targets {
		if at := slices.IndexFunc(t.Runs, func(r Run) bool { return r.Name == strategy.Full }); at >= 0 {
			paces = append(paces, t.Runs[at].Pace)
		}
	}
	unit := Axis(p.Study.Cost)
	switch {
	case len(paces) == 0 || slices.Max(paces) == 1:
		return nil
	case slices.Min(paces) == slices.Max(paces):
		return map[string]string{strategy.Full: fmt.Sprintf("full (%d× %s)", paces[0], unit)}
	}
	return map[string]string{strategy.Full: "full (more " + unit + ")"}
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

// long returns a table that has no rows here if it is one of [Plan.longTables].
func (c Composer) long(name string) *results.Table {
	return cmp.Or(c.Set.Table(name), RunTable(name))
}

// Compose implements pipeline.Page.
func (p Page) Compose(ctx *work.Context) figures.Report {
	c := p.Composer(ctx)
	return c.Report(ctx, c.Findings(), c.MainFigures(), c.Goals(), c.Overall(), c.Groups(), c.Strategies(), c.Faults(), c.Data())
}

// MainFigures returns the names of the figures that show the whole comparison.
func (c Composer) MainFigures() []string {
	if len(c.Targets) > 1 {
		return []string{"overall", "overall-difference", "box-apfd", "box-faults", "ranks-area"}
	}
	return []string{"curves"}
}

// Report returns a report that opens with the findings and the named figures of
// the sections. Sections without tables are left out.
func (c Composer) Report(ctx *work.Context, findings, opening []string, sections ...figures.Section) figures.Report {
	r := c.frame()
	r.Opening.Paragraphs = findings
	r.Intro = []string{fmt.Sprintf("Each strategy's session was simulated %d times on each subject's recorded test outcomes, from seed %d. "+
		"On one subject, an interval is the 95%% interval of a mean over sessions; where sessions share a history, whole histories are the units.", c.Repetitions, c.Seed)}
	for _, s := range sections {
		s.Figures = slices.DeleteFunc(s.Figures, func(f figures.Figure) bool {
			if slices.Contains(opening, f.Name) {
				r.Opening.Figures = append(r.Opening.Figures, f)
			}
			return slices.Contains(opening, f.Name)
		})
		if len(s.Tables) > 0 {
			r.Sections = append(r.Sections, s)
		}
	}
	strategies, numbers := c.Set.Table("strategies"), c.Set.Table("numbers")
	r.Data, r.Names = c.Sessions.Get(ctx), slices.Concat(r.Names, c.Set.Table("subjects").Texts("subject"), strategies.Distinct("group"))
	for i, name := range numbers.Texts("name") {
		r.Numbers = append(r.Numbers, figures.Number{Name: name, Value: numbers.Texts("value")[i]})
	}
	for row, subject := range strategies.Texts("subject") {
		if len(c.Targets) > 1 && (row == 0 || strategies.Texts("subject")[row-1] != subject) {
			r.Pages = append(r.Pages, figures.Page{Name: subject, Group: strategies.Texts("group")[row]})
		}
	}
	return r
}

// frame returns what the pages of a report have in common.
func (s Setup) frame() figures.Report {
	return figures.Report{Title: "Testing strategies compared", Series: s.Strategies, Names: slices.Clone(s.Named)}
}

// Summary implements pipeline.Page.
func (p Page) Summary(ctx *work.Context) (string, error) {
	c := p.Composer(ctx)
	return c.Screen(c.Findings(), c.Set.Table("goals")), nil
}

// Screen returns the findings, the strategies' results, any verdicts, and what was left out.
func (c Composer) Screen(findings []string, verdicts *results.Table) string {
	var screen figures.Screen
	for _, paragraph := range findings[:min(len(findings), 2)] {
		screen.Paragraph(paragraph)
	}
	headline := View(withSavingText(c.Set.Table("strategies")), c.Facet(), "strategy", "faults_mean", "faults_low", "faults_high", "apfd", "apfdc", "saving")
	if ranks := c.Set.Table("ranks"); ranks != nil {
		headline = View(withSavingText(ranks), "strategy", "rank_area", "faults_share", "apfd", "apfdc", "saving", "never_reached")
	}
	screen.Table(headline)
	if verdicts != nil && verdicts.Len() > 0 {
		screen.Verdicts(verdicts)
	}
	if remarks := c.Set.Table("remarks"); remarks != nil {
		screen.List(remarks.Texts("remark"), "tables/notes.csv")
	}
	return string(screen.Bytes())
}

// Goals returns the section on the config's goals.
func (c Composer) Goals() figures.Section {
	goals := c.Set.Table("goals")
	if goals == nil {
		return figures.Section{}
	}
	return figures.Section{Heading: "Goals", Tables: []figures.Table{{Data: goals, Caption: "Goals, measured against " + c.Baseline + "."}}}
}

// Data returns the section on the subjects, with all that was left out or assumed.
func (c Composer) Data() figures.Section {
	const mostRemarks = 30
	subjects := c.Set.Table("subjects")
	s := figures.Section{Heading: "The data", Quoted: slices.Clone(c.Notes), Tables: []figures.Table{{
		Data: subjects, View: Defined(subjects), Caption: "The subject programs.",
		Note: "Revealed counts the faults that at least one test reveals.",
	}}}
	if remarks := c.Set.Table("remarks"); remarks != nil {
		s.Quoted = append(s.Quoted, remarks.Head(mostRemarks).Texts("remark")...)
		if more := remarks.Len() - mostRemarks; more > 0 {
			s.Quoted = append(s.Quoted, fmt.Sprintf("%d more notes are in the table notes, and on the subjects' pages.", more))
		}
		s.Tables = append(s.Tables, figures.Table{Data: c.Set.Table("notes"), CSVOnly: true, Caption: "All that was left out or assumed, by subject."})
	}
	return s
}

// subjectPage is one target's detail, in a study of several.
type subjectPage struct {
	Setup
	Name, Group string
	Tables      pipeline.Tables
	Notes       []string
}

func (p subjectPage) Compose(ctx *work.Context) (figures.Report, figures.Page) {
	c := Composer{Page: Page{Setup: p.Setup}, Set: p.Tables.Get(ctx), Targets: []string{p.Name}}
	c.Set = slices.DeleteFunc(c.Set, func(t *results.Table) bool { return t.Len() == 0 })
	found := figures.Section{Heading: "Faults found", Figures: []figures.Figure{c.allCurves()}, Tables: c.strategyTables()}
	// The first page has these tables whole, as files.
	found.Tables = slices.DeleteFunc(found.Tables, func(t figures.Table) bool { return t.CSVOnly })
	found.Tables = append(found.Tables, figures.Table{Data: c.Set.Table("subjects"), View: Defined(c.Set.Table("subjects")), Caption: "The subject."})
	if survival := c.Set.Table("survival"); survival != nil {
		found.Figures = append(found.Figures, c.survivalFigure(survival, c.Set.Table("fault_chances")))
	}
	page := figures.Page{Name: p.Name, Group: p.Group, Intro: c.Findings(), Sections: []figures.Section{found}}
	notes := figures.Section{Heading: "Notes", Quoted: p.Notes}
	if imported := c.Set.Table("import_notes"); imported != nil {
		notes.Quoted = append(notes.Quoted, imported.Texts("note")...)
	}
	if len(notes.Quoted) > 0 {
		page.Sections = append(page.Sections, notes)
	}
	report := p.frame()
	report.Names = append(report.Names, p.Name, p.Group)
	return report, page
}

// MostPanels is the most targets for which a figure has a panel each. Their own pages show more.
const MostPanels = 12

// Facet returns the column by which a figure has a panel for each target, if there are several.
func (c Composer) Facet() string {
	if len(c.Targets) > 1 {
		return "subject"
	}
	return ""
}

// CostLabel returns the label of an axis in the unit of the cost.
func (s Setup) CostLabel() string {
	return cmp.Or(map[session.Cost]string{session.Seconds: "Seconds of testing"}[s.Cost], "Tests executed")
}

// Defined returns the table without the numeric columns that hold no value.
func Defined(t *results.Table) *results.Table {
	return results.New(t.Name, slices.DeleteFunc(slices.Clone(t.Columns), func(c results.Column) bool {
		return c.Kind != results.TextKind && !slices.ContainsFunc(c.Numbers(), func(v float64) bool { return !math.IsNaN(v) })
	})...)
}

// View returns those of the named columns that the table has and that hold a value.
func View(t *results.Table, columns ...string) *results.Table {
	return Defined(t.Select(slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return !t.Has(name) })...))
}

// TargetView is View, led by the target's name if there are several.
func (c Composer) TargetView(t *results.Table, columns ...string) *results.Table {
	return View(t, append([]string{c.Facet()}, columns...)...)
}

// withSavingText returns the table with its savings in words, so that "never" shows.
func withSavingText(t *results.Table) *results.Table {
	texts := make([]string, t.Len())
	for row := range texts {
		texts[row] = savingText(t, row)
	}
	worded := results.New(t.Name, t.Columns...)
	if slices.Contains(texts, never) {
		*worded.Column("saving") = results.Text("saving").WithTexts(texts)
	}
	return worded
}
