package study

import (
	"fmt"

	"onoff/experiments/melba"
	"onoff/figures"
	"onoff/figures/results"
)

func (f *findings) report(cfg page) figures.Report {
	report := figures.Report{Title: cfg.Name, Series: melba.ReductionNames(), Numbers: f.numbers()}
	add := func(present bool, section figures.Section) {
		if present {
			report.Sections = append(report.Sections, section)
		}
	}
	add(len(f.claims) > 0, figures.Section{Heading: "Claims", Tables: []figures.Table{{Data: f.claims.Table(), Caption: "Each claim beside what we measure.", Note: verdictRules}}})
	add(true, figures.Section{Heading: "Subjects", Items: cfg.Notes, Tables: []figures.Table{{Data: f.mutants,
		Caption: "Tests of the full suite, and mutants.", Note: "A mutant that the full suite leaves alive counts as equivalent."}}})
	add(f.examples.Len() > 0, figures.Section{Heading: "Examples of problems", Figures: f.exampleTrees, Tables: []figures.Table{{Data: f.examples,
		Caption: "What onoff refine finds in each example.", Headers: map[string]string{"action": "To do"}}}})
	add(f.iterations.Len() > 0, figures.Section{Heading: "Iterations", Figures: f.iterationTrees, Tables: []figures.Table{{Data: f.iterations,
		Caption: "The given suite at each step, beside the paper's.",
		Note: fmt.Sprintf("Means of %d repetitions, which differ in the candidates picked and the tests kept. "+
			"A score is the percentage of killable mutants that are killed.", cfg.Repetitions)}}})
	if len(f.series) > 0 {
		trials := NewTable()
		for _, s := range f.series {
			trials.Append(s.Table)
		}
		report.Data = []*results.Table{trials}
		report.Sections = append(report.Sections, f.additions(cfg.Repetitions), f.reductions())
	}
	return report
}

const controlNote = "The advantage is the mean of mutants killed less the control's, with its 95% interval. " +
	"p is from the paired t-test, as the interval is, and is not adjusted."

func (f *findings) additions(repetitions int) figures.Section {
	table := Additions(f.series)
	return figures.Section{
		Heading: "Added tests against random ones",
		Paragraphs: []string{fmt.Sprintf("Each of %d starting suites is augmented from the rest of the full suite until no gap can be filled. "+
			"The control adds as many of those tests at random.", repetitions)},
		Tables: []figures.Table{{Data: table, Caption: "Mutants gained by MELBA's tests and by as many random ones.", Note: controlNote}},
		Figures: []figures.Figure{{Name: "additions", Data: table.Name, Caption: "Mutants that MELBA's added tests kill beyond as many random ones, with 95% intervals.",
			Chart: figures.Dots{Table: table, Row: "start", Group: "subject", X: "advantage", Low: "low", High: "high",
				XLabel: "Mutants killed, less random", Rule: &figures.Rule{Value: 0}}}},
	}
}

func (f *findings) reductions() figures.Section {
	table := Reductions(f.series)
	section := figures.Section{
		Heading: "Reductions",
		Paragraphs: append([]string{"Each rule reduces the augmented suites. The goal is to keep at most half of the tests " +
			"and lose under a quarter of the mutants that the paper's rule loses."}, f.goals()...),
		Tables: []figures.Table{
			{Data: table, Caption: "Tests kept and mutants lost by each rule.", Note: "Low and high bound the 95% interval of the mean loss.",
				Headers: map[string]string{"kept_percent": "Kept (%)", "loss_percent": "Loss (% of the paper's rule's)"}},
			{Data: Controls(f.series), Caption: "Each rule against a random reduction of equal size.", Note: controlNote},
		},
		Figures: []figures.Figure{{Name: "reductions", Data: table.Name, Caption: "Mutants lost by each rule, with 95% intervals.",
			Chart: figures.Dots{Table: table, Row: "start", Group: "subject", Series: "rule", X: "lost", Low: "low", High: "high", XLabel: "Mutants lost"}}},
	}
	for _, rule := range melba.Reductions {
		section.Items = append(section.Items, fmt.Sprintf("The rule %q keeps %s.", rule.Name, rule.Keeps))
	}
	return section
}

func (f *findings) numbers() (numbers []figures.Number) {
	for _, s := range f.series {
		add := func(name string, value float64) {
			numbers = append(numbers, figures.Number{Name: s.Subject() + " " + s.Start() + " " + name, Value: fmt.Sprintf("%.1f", value)})
		}
		for _, step := range append([]string{Start, Augmented}, melba.ReductionNames()...) {
			add(step+" tests", s.Mean(step, "tests"))
			add(step+" killed", s.Mean(step, "killed"))
		}
	}
	return numbers
}
