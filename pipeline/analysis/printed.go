package analysis

import (
	"slices"

	"onoff/figures/results"
	"onoff/pipeline/config"
)

// addPaperValues puts the paper's values beside ours in the tables about learning.
func (s *Study) addPaperValues() {
	paper := s.base().Config.Paper
	if paper == nil {
		return
	}
	if t := s.learning.Table("classifiers"); t != nil {
		addPaperScores(t, paper)
	}
	if t := s.learning.Table("wilcoxon"); t != nil {
		addPaperContests(t, paper)
	}
	if t := s.learning.Table("cross_prediction"); t != nil {
		addPaperPredictions(t, paper)
	}
}

func addPaperScores(t *results.Table, paper *config.Paper) {
	added := results.New("", results.Real("paper_pd", 2), results.Real("paper_pf", 2), results.Real("paper_balance", 2))
	for row, subject := range t.Texts("subject") {
		score := paper.Programs[subject].Classifiers[t.Texts("learner")[row]]
		added.Row().Real(printed(score.PD)).Real(printed(score.PF)).Real(printed(score.Balance))
	}
	t.Columns = append(t.Columns, added.Columns...)
}

func addPaperContests(t *results.Table, paper *config.Paper) {
	var marks []string
	for row, subject := range t.Texts("subject") {
		a, b, mark := t.Texts("a")[row], t.Texts("b")[row], "0"
		switch {
		case subject != paper.Nearest || paper.Better == nil:
			mark = ""
		case slices.Contains(paper.Better[a], b):
			mark = "B"
		case slices.Contains(paper.Better[b], a):
			mark = "W"
		}
		marks = append(marks, mark)
	}
	t.Add(results.Text("paper_result").WithTexts(marks))
}

func addPaperPredictions(t *results.Table, paper *config.Paper) {
	var balances []float64
	for row, to := range t.Texts("to") {
		values := paper.Programs[to].Predicted
		if to == WeightedMean {
			values = paper.Predicted
		}
		if t.Texts("from")[row] != paper.Nearest || t.Texts("subject")[row] != paper.Target {
			values = nil
		}
		balances = append(balances, printed(values[t.Texts("learner")[row]]))
	}
	t.Add(results.Real("paper_balance", 2).WithNumbers(balances))
}
