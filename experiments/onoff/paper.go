package onoff

import (
	"fmt"
	"math"
	"slices"

	"onoff/experiments/learn"
	"onoff/figures/results"
)

// Paper holds the values that a paper printed, to be shown beside ours and
// judged. No experiment reads them.
type Paper struct {
	Target        string         `toml:"target,omitempty"`
	Nearest       string         `toml:"nearest,omitempty"`
	Learner       string         `toml:"learner,omitempty"`
	TopMetrics    []string       `toml:"top_metrics,omitempty"`
	Alpha         float64        `toml:"alpha,omitzero"`
	BestTechnique string         `toml:"best_technique,omitempty"`
	FirstTests    map[string]int `toml:"first_tests,omitempty"` // by technique
	// Better lists, by learner, those that it beat on the nearest program.
	Better map[string][]string `toml:"better,omitempty"`
	// Predicted is the nearest program's weighted Balance on the others, by learner.
	Predicted map[string]float64      `toml:"predicted,omitempty"`
	Programs  map[string]PaperProgram `toml:"program,omitempty"`
	Caveats   Caveats                 `toml:"caveats,omitempty"`
}

// Caveats say how this experiment's data differ from the authors'. Each is shown
// with the claims of its kind that are not reproduced.
type Caveats struct {
	Strategies []string `toml:"strategies,omitempty"`
	Learning   []string `toml:"learning,omitempty"`
	Distances  []string `toml:"distances,omitempty"`
}

// A PaperProgram is what the paper says of one program.
type PaperProgram struct {
	Lines       float64               `toml:"lines,omitzero"`
	Functions   float64               `toml:"functions,omitzero"`
	Cyclomatic  float64               `toml:"cyclomatic,omitzero"`
	Faults      float64               `toml:"faults,omitzero"`
	Distance    float64               `toml:"distance,omitzero"`     // from the target
	Classifiers map[string]PaperScore `toml:"classifiers,omitempty"` // by learner
	Predicted   map[string]float64    `toml:"predicted,omitempty"`   // Balance from the nearest program, by learner
}

// A PaperScore is a learner's cross-validated result, in percent.
type PaperScore struct {
	PD      float64 `toml:"pd"`
	PF      float64 `toml:"pf"`
	Balance float64 `toml:"balance"`
}

// printed reads 0, which a config gives for a value that it lacks, as undefined.
func printed(value float64) float64 {
	if value == 0 {
		return math.NaN()
	}
	return value
}

// addPaperValues puts the paper's values beside ours in the tables about learning.
func (a *analysis) addPaperValues() {
	t := a.tables.Table("subjects")
	added := results.New("", results.Int("paper_faults"), results.Int("paper_lines"), results.Int("paper_functions"), results.Real("paper_cyclomatic", 2))
	for _, subject := range t.Texts("subject") {
		p := a.paper.Programs[subject]
		added.Row().Real(printed(p.Faults)).Real(printed(p.Lines)).Real(printed(p.Functions)).Real(printed(p.Cyclomatic))
	}
	t.Add(added.Columns...)
	paper := a.Paper
	if t := a.tables.Table("classifiers"); t != nil {
		addPaperScores(t, paper)
	}
	if t := a.tables.Table("wilcoxon"); t != nil {
		addPaperContests(t, paper)
	}
	if t := a.tables.Table("cross_prediction"); t != nil {
		addPaperPredictions(t, paper)
	}
}

// addPaperScores adds Table III. A Balance that does not follow from the printed PD and PF is corrected, and marked.
func addPaperScores(t *results.Table, paper *Paper) {
	const roundingError = 0.1
	added := results.New("", results.Real("paper_pd", 2), results.Real("paper_pf", 2), results.Real("paper_balance", 2))
	corrections := map[int]string{}
	for row, subject := range t.Texts("subject") {
		score := paper.Programs[subject].Classifiers[t.Texts("learner")[row]]
		if follows := learn.Balance(score.PD, score.PF); score.Balance > 0 && math.Abs(follows-score.Balance) > roundingError {
			corrections[row] = fmt.Sprintf("Corrected by us. The paper prints %.2f, which does not follow from its PD and PF.", score.Balance)
			score.Balance = math.Round(100*follows) / 100
		}
		added.Row().Real(printed(score.PD)).Real(printed(score.PF)).Real(printed(score.Balance))
	}
	t.Add(added.Columns...)
	for row, note := range corrections {
		t.Annotate("paper_balance", row, note)
	}
}

func addPaperContests(t *results.Table, paper *Paper) {
	var marks []string
	for row, subject := range t.Texts("subject") {
		a, b, mark := t.Texts("a")[row], t.Texts("b")[row], equivalent
		switch {
		case subject != paper.Nearest || paper.Better == nil:
			mark = ""
		case slices.Contains(paper.Better[a], b):
			mark = better
		case slices.Contains(paper.Better[b], a):
			mark = worse
		}
		marks = append(marks, mark)
	}
	t.Add(results.Text("paper_result").WithTexts(marks))
}

func addPaperPredictions(t *results.Table, paper *Paper) {
	var balances []float64
	for row, to := range t.Texts("to") {
		values := paper.Programs[to].Predicted
		if to == weightedMean {
			values = paper.Predicted
		}
		if t.Texts("from")[row] != paper.Nearest || t.Texts("subject")[row] != paper.Target {
			values = nil
		}
		balances = append(balances, printed(values[t.Texts("learner")[row]]))
	}
	t.Add(results.Real("paper_balance", 2).WithNumbers(balances))
}
