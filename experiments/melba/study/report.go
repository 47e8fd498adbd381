package study

import (
	"fmt"
	"slices"

	"onoff/experiments/melba"
	"onoff/experiments/melba/refine"
	"onoff/experiments/verdict"
	"onoff/figures"
	"onoff/figures/results"
	"onoff/pipeline"
	"onoff/pipeline/work"
)

// page arranges the study's tables for readers.
type page struct {
	Name        string
	Notes       []string
	Seed        int64
	Repetitions int
	Programs    []*program
	Trials      []pipeline.Tables
	Tables      pipeline.Tables
}

func (p page) Summary(c *work.Context) (string, error) {
	set := p.Tables.Get(c)
	var screen figures.Screen
	for _, finding := range set.Table("findings").Texts("finding") {
		screen.Paragraph(finding)
	}
	if claims := set.Table("claims"); claims.Len() > 0 {
		screen.Verdicts(claims)
	} else {
		screen.Table(set.Table("controls").Select("outcome", "control", "measured"))
	}
	return string(screen.Bytes()), nil
}

func (p page) Compose(c *work.Context) figures.Report {
	set, series := p.Tables.Get(c), readSeries(c, p.Trials)
	report := figures.Report{Title: p.Name, Authors: "Briand et al.", Topic: figures.MELBA, Terms: terms,
		Series: slices.Concat(melba.ReductionNames(), loopSeries), Names: set.Table("loop").Distinct("subject"), Numbers: numbers(series, set.Table("loop")),
		Opening: p.opening(set), Intro: []string{fmt.Sprintf("Seed %d; %d repetitions from each kind of starting suite.", p.Seed, p.Repetitions)}}
	var exampleTrees, iterationTrees []figures.Figure
	for _, program := range p.Programs {
		report.Names = append(report.Names, program.name)
		for i, tree := range program.trees() {
			figure := refine.TreeFigure(tree.name, tree.caption, tree.learn())
			if figure.InPaper = tree.inPaper; tree.inPaper != "" {
				figure.Caption += " Our suite was made to give this tree, so the agreement is no finding."
			}
			if i < len(program.examples) {
				exampleTrees = append(exampleTrees, figure)
			} else {
				iterationTrees = append(iterationTrees, figure)
			}
		}
	}
	if len(series) > 0 {
		report.Data = []*results.Table{NewTable()}
		for _, s := range series {
			report.Data[0].Append(s.Table)
		}
	}
	for _, section := range []figures.Section{
		{Heading: "Claims", Tables: []figures.Table{
			{Data: set.Table("claims"), Caption: "Each claim of the paper beside what we measure.", Note: verdictRules},
			{Data: set.Table("untested_claims"), Caption: "Statements of the paper that get no verdict, and why."}}},
		{Heading: "Our controls", Tables: []figures.Table{{Data: set.Table("controls"), Caption: "Checks and targets of our own. They are not the paper's claims.",
			Note: "Differences are in mutants killed, with their 95% intervals. " + relationNote}}},
		loopSection(set),
		{Heading: "Iterations", Figures: iterationTrees, Tables: []figures.Table{{Data: set.Table("iterations"), InPaper: p.inPaper(),
			Caption: "The given suite at each step, beside the paper's.",
			Note:    "Means of the repetitions, which differ in the candidates picked and the tests kept. The first row's tests and misclassifications are inputs, not findings."}}},
		{Heading: "Added tests against random ones",
			Paragraphs: []string{"Each starting suite is augmented from the rest of the full suite, by the paper's heuristic, until no gap can be filled. " +
				"The control adds as many of those tests at random, and as many of them have an error choice."},
			Tables: []figures.Table{{Data: set.Table("additions"), Caption: "Mutants gained by MELBA's tests and by as many random ones.", Note: controlNote}}},
		reductionSection(set),
		{Heading: "Examples of problems", Figures: exampleTrees, Tables: []figures.Table{
			{Data: set.Table("examples"), Caption: "What onoff refine finds in each example.", Headers: map[string]string{"action": "To do"}, Verbatim: []string{"example", "detail", "action"}},
			{Data: set.Table("raw_inputs"), Caption: "The percentage of the other tests that a random suite's tree misclassifies, when it learns from the inputs and from their choices.",
				Note: "Low and high bound the 95% interval of the difference."}}},
		{Heading: "Subjects", Quoted: p.Notes, Tables: []figures.Table{{Data: set.Table("mutants"),
			Caption: "Tests of the full suite, and mutants.", Note: "A mutant that the full suite leaves alive counts as equivalent."}}},
	} {
		if section.Tables = slices.DeleteFunc(section.Tables, func(t figures.Table) bool { return t.Data.Len() == 0 }); len(section.Tables)+len(section.Quoted) > 0 {
			report.Sections = append(report.Sections, section)
		}
	}
	return report
}

// inPaper names the part of the paper that the iterations redo, if the config has its values.
func (p page) inPaper() string {
	for _, program := range p.Programs {
		if it := program.Iterations; it != nil && it.Paper != nil {
			return it.Paper.Section
		}
	}
	return ""
}

func (p page) opening(set results.Set) figures.Section {
	section := figures.Section{Paragraphs: append([]string{
		`MELBA (Briand, Labiche and Bawar, "Using Machine Learning to Refine Black-Box Test Specifications and Test Suites", QSIC 2008) describes each test by the ` +
			"categories of a specification, learns a decision tree from those to the output, and reads from the tree which tests are missing or redundant. " +
			"We measure its suites by the mutants that they kill."},
		set.Table("findings").Texts("finding")...)}
	if claims := set.Table("claims"); claims.Len() > 0 {
		section.Paragraphs = append(section.Paragraphs, fmt.Sprintf("We judged %d of the paper's claims: %s. "+
			"Our programs, suites and mutants are not the authors', so a claim that fails here may hold on theirs.", claims.Len(), verdict.Tally(claims)))
	}
	if table := set.Table("additions"); table.Len() > 0 {
		section.Figures = []figures.Figure{{Name: "additions", Data: table.Name, Caption: "Mutants that MELBA's added tests kill beyond as many random ones, from each starting suite, with 95% intervals.",
			Chart: figures.Dots{Table: table, Row: "start", Group: "subject", X: "advantage", Low: "low", High: "high",
				XLabel: "Mutants killed, less random", Rule: &figures.Rule{Value: 0}}}}
	}
	return section
}

const (
	controlNote = "The advantage is the mean of mutants killed less the control's, with its 95% interval. " +
		"p is from the paired t-test, as the interval is, and is not adjusted."
	relationNote = "One suite leads or trails another if the interval leaves out 0. Otherwise the two are level if an equivalence test puts them within half a mutant."
)

var terms = []figures.Term{
	{Name: LoopSuite, Meaning: "The suite that onoff refine --run makes from the specification, starting from no tests."},
	{Name: "random runs", Meaning: "As many random tests as the loop has runs, probes included."},
}

func loopSection(set results.Set) figures.Section {
	scores := set.Table("loop")
	return figures.Section{
		Heading: "The loop against random tests",
		Paragraphs: []string{"The loop starts from a specification and no tests. The suite named loop is the tests that it keeps, whose outputs a person must check. " +
			"The one named runs is all inputs that it ran, with the probes. The random tests are different tests drawn uniformly from the same inputs, as many as the loop keeps. " +
			"The suite named frames has one random test of each frame that the loop reached, so it knows the specification but not its boundary values."},
		Figures: []figures.Figure{{Name: "loop", Data: scores.Name, Caption: "Mutants killed by the loop's suite, by as many random tests, and by one test for each frame, with 95% intervals.",
			Chart: figures.Dots{Table: scores, Row: "subject", Series: "suite", Only: loopSeries, X: "score", Low: "low", High: "high", XLabel: "Killable mutants killed (%)"}}},
		Tables: []figures.Table{
			{Data: scores, Caption: "Tests and mutants killed, as means of the repetitions.", Note: "A mutant is killable if any test of any suite kills it. Low and high bound the 95% interval of the score."},
			{Data: set.Table("loop_comparisons"), Caption: "The loop against each rival.", Note: controlNote + " " + relationNote},
			{Data: set.Table("loop_savings"), Caption: "The median number of random tests that kill as many mutants as the loop, and its ratio to the loop's tests."},
		},
	}
}

func reductionSection(set results.Set) figures.Section {
	table := set.Table("reductions")
	section := figures.Section{
		Heading: "Removing tests",
		Paragraphs: []string{"Each rule reduces the augmented suites. Our goal is to keep at most half of the tests " +
			"and lose under a quarter of the mutants that the paper's rule loses."},
		Tables: []figures.Table{
			{Data: table, Caption: "Tests kept and mutants lost by each rule.", Note: "Low and high bound the 95% interval of the mean loss.",
				Headers: map[string]string{"kept_percent": "Kept (%)", "loss_percent": "Loss (% of the paper's rule's)"}},
			{Data: set.Table("reduction_controls"), Caption: "Each rule against a random reduction of equal size.", Note: controlNote},
		},
		Figures: []figures.Figure{{Name: "reductions", Data: table.Name, Caption: "Mutants lost by each rule, with 95% intervals.",
			Chart: figures.Dots{Table: table, Row: "start", Group: "subject", Series: "rule", X: "lost", Low: "low", High: "high", XLabel: "Mutants lost"}}},
	}
	for _, rule := range melba.Reductions {
		section.Items = append(section.Items, fmt.Sprintf("The rule `%s` keeps %s.", rule.Name, rule.Keeps))
	}
	return section
}

func numbers(series []Series, loops *results.Table) (all []figures.Number) {
	add := func(name string, tests, killed float64) {
		all = append(all, figures.Number{Name: name + " tests", Value: fmt.Sprintf("%.1f", tests)}, figures.Number{Name: name + " killed", Value: fmt.Sprintf("%.1f", killed)})
	}
	for _, s := range series {
		for _, step := range append([]string{Start, Augmented}, melba.ReductionNames()...) {
			add(s.Subject()+" "+s.Start()+" "+step, s.Mean(step, "tests"), s.Mean(step, "killed"))
		}
	}
	for row, subject := range loops.Texts("subject") {
		add(subject+" "+loops.Texts("suite")[row], loops.Numbers("tests")[row], loops.Numbers("killed")[row])
	}
	return all
}
