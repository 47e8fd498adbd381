package study

import (
	"fmt"

	"onoff/experiments/melba"
	"onoff/experiments/stats"
	"onoff/experiments/verdict"
)

// Tolerances for a value to count as reproduced. Twice as far is partly.
const (
	scorePoints = 10   // of the percentage of mutants killed
	sizeShare   = 0.25 // of the paper's number of tests
)

const verdictRules = "A share of mutants is reproduced within 10 points of the paper's, a number of tests within a quarter of it, " +
	"and a loss if it is no larger a share; twice as far is partly. One suite kills more than another if the 95% interval of the " +
	"difference is above 0 and A12 is at least 0.56; with the interval alone, partly. An example is reproduced if its cause is found, " +
	"and partly if only its problem is. The tolerances were fixed after exploratory runs. " +
	"Rows marked \"no control\" are our checks of the method, not results that the paper reports."

func (f *findings) claim(claim, paper, measured string, judged verdict.Verdict) {
	f.claims = append(f.claims, verdict.Claim{Claim: claim, Paper: paper, Measured: measured, Verdict: judged})
}

func (f *findings) claimRepair(p *program, before, after int) {
	judged := verdict.NotReproduced
	if after < before {
		if judged = verdict.Partly; after == 0 {
			judged = verdict.Reproduced
		}
	}
	f.claim(p.name+": the repaired specification ends the misclassifications",
		fmt.Sprintf("%d, then none reported", p.Iterations.Paper.Misclassified), fmt.Sprintf("%d, then %d", before, after), judged)
}

func (f *findings) claimIterations(p *program, s Series, reducedTests int) {
	paper, killable := p.Iterations.Paper, p.killable()
	for i, step := range []string{Start, Augmented, melba.PaperReduction} {
		iteration := fmt.Sprintf("%s, iteration %d: ", p.name, i+1)
		// The size of the first suite is given, not measured.
		if tests, theirs := s.Mean(step, "tests"), []int{0, paper.Tests[1], reducedTests}[i]; i > 0 {
			printed := fmt.Sprint(paper.Tests[i])
			if theirs != paper.Tests[i] {
				printed += fmt.Sprintf(" (corrected: %d)", theirs)
			}
			f.claim(iteration+"tests", printed, fmt.Sprintf("%.1f", tests), verdict.Near(tests, float64(theirs), sizeShare*float64(theirs)))
		}
		killed, theirs := s.Mean(step, "killed"), float64(paper.Killed[i])
		f.claim(iteration+"mutants killed", share(theirs, 0, paper.Mutants), share(killed, 1, killable),
			verdict.Near(percent(killed, killable), percent(theirs, paper.Mutants), scorePoints))
	}
	gain := s.Change(Augmented, Start)
	f.claim(p.name+": the added tests kill more mutants", fmt.Sprintf("%+d", paper.Killed[1]-paper.Killed[0]), describe(gain), verdict.Beats(gain))
	lost, theirs := s.Change(Augmented, melba.PaperReduction).Mean, float64(paper.Killed[1]-paper.Killed[2])
	f.claim(p.name+": the paper's reduction loses few mutants", share(theirs, 0, paper.Mutants), share(lost, 1, killable),
		verdict.AtMost(percent(lost, killable), percent(theirs, paper.Mutants)))
}

func (f *findings) claimControls(s Series) {
	for _, control := range [][2]string{
		{Augmented, "the added tests kill more than as many random ones"},
		{melba.PaperReduction, "the paper's reduction kills more than a random one of its size"},
	} {
		d := s.OverRandom(control[0])
		f.claim(fmt.Sprintf("%s, %s: %s", s.Subject(), s.Start(), control[1]), "no control", describe(d), verdict.Beats(d))
	}
}

func share(part float64, decimals, whole int) string {
	return fmt.Sprintf("%.*f of %d (%.1f%%)", decimals, part, whole, percent(part, whole))
}

func describe(d stats.Difference) string {
	return fmt.Sprintf("%s, A12 %.2f", verdict.Signed(d), d.A12)
}

// goals words how the default reduction fares against its goal.
func (f *findings) goals() (lines []string) {
	rule := melba.Reductions[0].Name
	for _, s := range f.series {
		lines = append(lines, fmt.Sprintf("%s, %s: %s keeps %.1f%% of the tests and loses %.2f mutants; the paper's rule keeps %.1f%% and loses %.2f. Goal %s.",
			s.Subject(), s.Start(), rule, s.Kept(rule), s.Change(Augmented, rule).Mean,
			s.Kept(melba.PaperReduction), s.Change(Augmented, melba.PaperReduction).Mean, s.Goal(rule)))
	}
	return lines
}
