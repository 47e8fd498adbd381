package onoff

import (
	"fmt"
	"slices"

	"onoff/experiments/benchmark"
	"onoff/figures"
	"onoff/figures/results"
)

var learnerHeaders = map[string]string{
	"pd": "PD", "pf": "PF", "balance": "Bal", "pass_pd": "PD pass", "pass_pf": "PF pass",
	"paper_pd": "Paper PD", "paper_pf": "Paper PF", "paper_balance": "Paper Bal",
	"test_number_balance": "Bal, test number only", "second_session_balance": "Bal, second session",
	"a": "Learner", "b": "Against", "p": "p (Wilcoxon)", "p_corrected_t": "p (corrected t)", "paper_result": "Paper",
}

func (c composer) learners() figures.Section {
	classifiers := c.Set.Table("classifiers")
	if classifiers == nil {
		return figures.Section{}
	}
	checks := benchmark.View(classifiers, "subject", "features", "learner", "executions", "failures", "undefined_splits",
		"balance", "test_number_balance", "second_session_balance")
	checks.Name = "classifier_checks"
	gains := c.Set.Table("infogain")
	s := figures.Section{
		Heading: "Learning from history",
		Paragraphs: []string{fmt.Sprintf("These tables describe the first draw of the history. The dynamic metrics are computed either before "+
			"the test that they describe or after it. After it, LTF is 0 exactly when the test failed, so the label leaks into the features. "+
			"The strategies use those computed %s.", c.cfg.Settings.Features)},
		Tables: []figures.Table{
			{
				Data: classifiers, Headers: learnerHeaders,
				View:    benchmark.View(classifiers, "subject", "features", "learner", "pd", "pf", "pass_pd", "pass_pf", "balance", "paper_pd", "paper_pf", "paper_balance"),
				Caption: c.caption("Table III", fmt.Sprintf("The learners over %d stratified splits, in percent.", c.cfg.Settings.Splits)),
				Note:    "PD and PF are those of the class fail; PD pass and PF pass are those of the class pass, which the paper's resemble. Balance is the same either way.",
			},
			{
				Data: checks, Headers: learnerHeaders, Caption: "How much the cross-validated Balance means.",
				Note: "Most failures come early in a session, and a test split holds few. The baseline is the best learner that sees only the test's " +
					"number, on the same splits. The last column tests the model of the whole session on an independent one. " +
					"Splits with an undefined PD or PF are left out of that mean.",
			},
			{Data: gains, View: benchmark.Defined(gains), Caption: "The dynamic metrics by information gain, in bits, as a mean over the history's programs.",
				Note: "tau is the test's technique; norm marks a metric taken relative to the whole session's."},
			{Data: c.Set.Table("infogain_by_subject"), CSVOnly: true, Caption: "Information gain on each program."},
		},
	}
	if wilcoxon := c.Set.Table("wilcoxon"); wilcoxon != nil {
		s.Tables = append(s.Tables, c.wilcoxon(wilcoxon))
	}
	return s
}

// predicts reports whether the program is the target's predictor in the first
// draw, or the paper's. An empty target stands for any.
func (c composer) predicts(program, target string) bool {
	if paper := c.cfg.Paper; paper != nil && program == paper.Nearest {
		return true
	}
	choices := c.Set.Table("choices")
	if choices == nil {
		return true
	}
	choices = choices.Where("in_first", "yes").Where("selection", c.cfg.Selection).Where("program", program)
	return choices.Len() > 0 && (target == "" || choices.Where("subject", target).Len() > 0)
}

func (c composer) wilcoxon(t *results.Table) figures.Table {
	learners := map[string]int{}
	for i, learner := range c.cfg.Settings.Learners {
		learners[learner] = i
	}
	shown := t.Filter(func(row int) bool {
		return learners[t.Texts("a")[row]] < learners[t.Texts("b")[row]] && c.predicts(t.Texts("subject")[row], "")
	})
	return figures.Table{
		Data: t, View: benchmark.View(shown, "subject", "features", "a", "b", "p", "p_corrected_t", "result", "paper_result"), Headers: learnerHeaders,
		Caption: c.caption("Table IV", fmt.Sprintf("The learners' Balance compared split by split on the predicting program, at %g.", c.cfg.Settings.Significance)),
		Note: "B: better, W: worse, 0: equivalent, by Wilcoxon's test. Overlapping splits make that test too eager; " +
			"the corrected resampled t-test allows for them. The CSV file has every program.",
	}
}

func (c composer) choice() figures.Section {
	s := figures.Section{Heading: "The choice of program and learner"}
	if t := c.Set.Table("distances"); t != nil {
		shown := c.TargetView(t, "program", "distance", "paper_distance")
		if len(c.Targets) > 1 {
			shown = t.Pivot("program", "distance", "subject")
		}
		s.Tables = append(s.Tables, figures.Table{Data: t, View: shown,
			Caption: "Distance from the target to each past program.", Note: "Static metrics are scaled to [0, 1] over the history and the one target."})
	}
	if t := c.Set.Table("cross_prediction"); t != nil {
		s.Tables = append(s.Tables, figures.Table{
			Data: t, View: c.predictionView(t), Headers: learnerHeaders,
			Caption: c.caption("Table V", "Balance of the predicting program's models on the other programs."),
			Note:    "The mean is weighted by the sessions' lengths. The CSV file has every pair of programs.",
		})
	}
	if t := c.Set.Table("choices"); t != nil {
		s.Tables = append(s.Tables, figures.Table{
			Data: t, View: c.TargetView(t, "selection", "features", "program", "learner", "histories"),
			Caption: "How often each program and learner was chosen, over the draws of the history.",
		})
	}
	return s
}

// predictionView has a column for each learner, and the paper's rows under ours.
func (c composer) predictionView(t *results.Table) *results.Table {
	shown := t.Filter(func(row int) bool { return c.predicts(t.Texts("from")[row], t.Texts("subject")[row]) })
	if len(c.Targets) > 1 {
		return shown.Where("to", weightedMean).Pivot("learner", "balance", "subject", "features", "from")
	}
	if paper := c.cfg.Paper; paper != nil && paper.Target == c.Targets[0] {
		printed := t.Where("from", paper.Nearest).Where("features", string(c.cfg.Settings.Features))
		printed.SetNumbers("balance", printed.Numbers("paper_balance"))
		printed.SetTexts("features", slices.Repeat([]string{"the paper"}, printed.Len()))
		shown.Append(printed)
	}
	return shown.Pivot("learner", "balance", "features", "from", "to")
}
