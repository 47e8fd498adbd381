package onoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/experiments/benchmark"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/strategy"
	"onoff/experiments/trial"
	"onoff/experiments/verdict"
	"onoff/figures/results"
	"onoff/internal/table"
	"onoff/pipeline"
	"onoff/pipeline/work"
)

// analyse makes the paper's tables and judges its claims.
type analyse struct {
	Paper       *Paper
	Settings    offline.Settings
	Procedure   offline.Procedure
	Repetitions int
	Comparison  pipeline.Tables
	History     []benchmark.Past
	Targets     []benchmark.Target
	Learning    []pipeline.Tables
	Choices     []choices
	Readings    []reading
	HasReadings bool
}

// A reading is the sessions under another way to read the paper.
type reading struct {
	Name        string
	Repetitions int
	Targets     []benchmark.Target
}

// An analysis is analyse with the results that it needs.
type analysis struct {
	analyse
	c        *work.Context
	paper    Paper // empty if the config has none
	tables   results.Set
	subjects *results.Table
	sessions [][]*datasets.Log // by past program, then draw
}

func (t analyse) Run(c *work.Context) (results.Set, error) {
	comparison := t.Comparison.Get(c)
	a := &analysis{analyse: t, c: c, paper: *cmp.Or(t.Paper, &Paper{}), subjects: comparison.Table("subjects")}
	for _, past := range t.History {
		sessions := past.Sessions.Get(c)
		logs := make([]*datasets.Log, len(sessions.Draws))
		for draw := range logs {
			var err error
			if logs[draw], err = sessions.Draw(draw); err != nil {
				return nil, err
			}
		}
		a.sessions = append(a.sessions, logs)
	}
	for _, tables := range t.Learning {
		a.tables.Merge(tables.Get(c))
	}
	a.addPaperValues()
	a.tables = append(a.tables, a.subjects, a.distances(), a.historyCurves(), a.choices(), a.infoGainRanking())
	notes, numbers := results.New("notes", results.Text("note")), comparison.Table("numbers")
	if earlier := comparison.Table("notes"); earlier != nil {
		notes.Append(earlier)
	}
	for _, target := range t.Targets {
		o := target.Outcomes(c)
		a.tables.Merge(results.Set{allocation(o), alpha(o)})
		if nearest := nearestFirst(a.distancesOf(target)); len(nearest) > 0 {
			numbers.Row().Text(target.Name + " nearest").Text(t.History[target.History[nearest[0]]].Name)
		}
		if onOff, ok := o.Of(strategy.OnOff); ok {
			numbers.Row().Text(target.Name + " alpha").Text(verdict.Decimal(onOff.Mean("alpha"), 2))
		}
	}
	for _, note := range a.notes() {
		notes.Row().Text(note)
	}
	claims := slices.Concat(a.offlineClaims(), a.onlineClaims(reading{"", t.Repetitions, t.Targets}))
	all := slices.DeleteFunc(append(a.tables, a.readings(), notes, numbers), func(t *results.Table) bool { return t.Len() == 0 })
	return append(all, claims.Table()), nil
}

// allReach reports whether every session reaches a position of the series. Beyond
// that, a mean would be over the sessions whose iterations happened to be small.
func allReach(r benchmark.Outcome, series *trial.Series, position int) bool {
	return position < series.Len() && series.Count(position) == r.Sessions.Len()
}

// allocation gives the tests of each technique in each iteration: the paper's Figures 2 and 6.
func allocation(o benchmark.Outcomes) *results.Table {
	t := benchmark.RunTable("allocation", []results.Column{results.Int("iteration"), results.Text("technique")}, benchmark.Estimate("tests", 1))
	for _, r := range o.All {
		for i, n := 0, len(o.Techniques); allReach(r, &r.Allocation, i); i++ {
			benchmark.AddEstimate(t.Row().Text(o.Name).Text(r.Name).Int(i/n+1).Text(o.Techniques[i%n]), &r.Allocation, i)
		}
	}
	return t
}

// alpha gives the α in force at each of On-Off's steps after its first iteration: the paper's Figure 3.
func alpha(o benchmark.Outcomes) *results.Table {
	t := benchmark.RunTable("alpha", []results.Column{results.Int("tests")}, benchmark.Estimate("alpha", 3))
	if r, ok := o.Of(strategy.OnOff); ok {
		for step := range r.Alpha.Len() {
			if allReach(r, &r.Alpha, step) {
				benchmark.AddEstimate(t.Row().Text(o.Name).Text(r.Name).Int(step+1), &r.Alpha, step)
			}
		}
	}
	return t
}

// readings judges the claims about strategies again under each reading.
func (a *analysis) readings() *results.Table {
	t := results.New("readings", results.Text("claim"), results.Text("reading"), results.Text("measured"), results.Text("verdict"))
	if !a.HasReadings {
		return t
	}
	for _, r := range append([]reading{{"default", a.Repetitions, a.Targets}}, a.Readings...) {
		for _, c := range a.onlineClaims(r) {
			t.Row().Text(c.Claim).Text(r.Name).Text(c.Measured).Text(string(c.Verdict))
		}
	}
	return t
}

// notes says where the data made the run depart from the method.
func (a *analysis) notes() (notes []string) {
	for _, target := range a.Targets {
		notes = append(notes, a.historyNotes(target)...)
		if reason := a.untestable(a.Repetitions, target); reason != "" {
			notes = append(notes, fmt.Sprintf("No claim about strategies is judged on %s: %s.", target.Name, reason))
		}
	}
	for i, past := range a.History {
		switch first := a.sessions[i][0]; failures(first) {
		case 0, len(first.Executions):
			notes = append(notes, fmt.Sprintf("The session on %s has only one outcome, so it predicts only if no other can.", past.Name))
		case 1:
			notes = append(notes, fmt.Sprintf("The session on %s has one failure, too few to cross-validate.", past.Name))
		}
	}
	if target, ok := a.paperTarget(); a.Paper != nil && !ok {
		notes = append(notes, fmt.Sprintf("The paper's values are about %q, which is not a target, so they are not judged.", a.paper.Target))
	} else if a.paper.Nearest != "" && !slices.ContainsFunc(target.History, func(i int) bool { return a.History[i].Name == a.paper.Nearest }) {
		notes = append(notes, fmt.Sprintf("The paper's nearest program, %q, is not in the history, so the claims about it are not judged.", a.paper.Nearest))
	}
	return notes
}

func (a *analysis) paperTarget() (benchmark.Target, bool) {
	at := slices.IndexFunc(a.Targets, func(t benchmark.Target) bool { return t.Name == a.paper.Target })
	return a.Targets[max(at, 0)], at >= 0
}

func (a *analysis) historyNotes(t benchmark.Target) []string {
	if !slices.ContainsFunc(t.Runs, func(r benchmark.Run) bool { return r.UsesHistory }) {
		return nil
	}
	if len(t.History) == 0 && slices.ContainsFunc(t.Runs, func(r benchmark.Run) bool { return r.Name == strategy.OnOff }) {
		return []string{fmt.Sprintf("There is no history of another program for %s, so on-off starts uniform, "+
			"smooths the detection rates with α = 0.5, and gives every technique a test in each iteration.", t.Name)}
	}
	var notes []string
	if a.distancesOf(t) == nil && len(t.History) > 1 {
		notes = append(notes, fmt.Sprintf("%s and its history have no static metric in common, so it is predicted from the "+
			"program whose model does best on the others, not from the nearest.", t.Name))
	}
	lessons := a.lessons(t.Name, a.Settings.Features)
	for _, i := range t.History {
		used := session.TechniquesUsed(a.sessions[i][0])
		unknown := slices.DeleteFunc(slices.Clone(t.Techniques), func(technique string) bool { return table.Index(used, technique) >= 0 })
		if len(unknown) > 0 && slices.ContainsFunc(lessons, func(l offline.Lesson) bool { return l.Program == i }) {
			notes = append(notes, fmt.Sprintf("The session on %s never used %s, so sessions on %s that learn from it start uniform.",
				a.History[i].Name, strings.Join(unknown, ", "), t.Name))
		}
	}
	return notes
}
