package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"onoff/experiments/melba"
	"onoff/experiments/verdict"
)

// tolerance is how far a change may be from the paper's, as a share of that. Twice as far is partly.
const tolerance = 0.25

const verdictRules = "One suite kills more than another if the 95% interval of the difference is above 0 and A12 is at least 0.56; with the interval alone, partly. " +
	"An iteration is judged by its change: in tests as a share of the suite before it, and in mutants as a share of the killable ones. " +
	"A change is reproduced within a quarter of the paper's, and a loss if it is no larger a share; twice as far is partly. " +
	"The tree is the same if it is so in most repetitions. A reduction earns nothing unless it removes at least half as large a share as the paper's. " +
	"So a method that does nothing fails every row on the iterations. The tolerance was chosen when results on this reconstruction were known."

// iterations are those of section 5.3, on our suite.
type iterations struct {
	Series
	paper         *MelbaPaper
	killable      int
	before, after int // misclassified, around the repair of the specification
}

// growth returns the change of a suite's size at a step, ours and the paper's, in percent.
func (it iterations) growth(step, from string, iteration int) (ours, theirs float64) {
	return 100 * (it.Mean(step, "tests")/it.Mean(from, "tests") - 1), percent(float64(it.paper.tests(iteration)), it.paper.tests(iteration-1)) - 100
}

func near(ours, theirs float64) verdict.Verdict {
	return verdict.Near(ours, theirs, tolerance*math.Abs(theirs))
}

// claims returns the main one first.
func (it iterations) claims() (claims verdict.Claims) {
	paper := it.paper
	add := func(claim, theirs, ours string, judged verdict.Verdict, evidence ...string) {
		claims = append(claims, verdict.Claim{Claim: it.Subject() + ": " + claim, Paper: theirs, Measured: ours, Verdict: judged, Evidence: evidence, Caveats: paper.Caveats})
	}
	mutants := func(change float64, decimals, whole int) string {
		return fmt.Sprintf("%+.*f of %d (%+.1f%%)", decimals, change, whole, percent(change, whole))
	}
	gain, theirGain := it.Change(Augmented, Start).Mean, float64(paper.Killed[1]-paper.Killed[0])
	add("the added tests kill more mutants, judged against as many random tests", fmt.Sprintf("%+.0f, with no control", theirGain),
		describe(it.OverRandom(Augmented)), verdict.Beats(it.OverRandom(Augmented)), "figure:additions", "table:additions")
	add("adding the missing category ends the misclassifications", fmt.Sprintf("%d, then none reported", paper.Misclassified),
		fmt.Sprintf("%d, then %d", it.before, it.after), verdict.Grade(it.before > 0 && it.after == 0, it.after < it.before), it.Subject()+"-flawed", it.Subject()+"-repaired")

	cut, theirCut := it.growth(melba.PaperReduction, Augmented, 2)
	ifReduced := func(judged verdict.Verdict) verdict.Verdict {
		if cut >= 0 || cut > theirCut/2 {
			return verdict.NotReproduced
		}
		return judged
	}
	loss, theirLoss := it.Change(melba.PaperReduction, Augmented).Mean, float64(paper.Killed[2]-paper.Killed[1])
	add("iteration 3 loses few mutants", mutants(theirLoss, 0, paper.Mutants), mutants(loss, 1, it.killable),
		ifReduced(verdict.AtMost(-percent(loss, it.killable), -percent(theirLoss, paper.Mutants))), "iterations", "figure:reductions")
	printed := fmt.Sprintf("%d to %d (%+.0f%%)", paper.tests(1), paper.tests(2), theirCut)
	if paper.tests(2) != paper.Tests[2] {
		printed += fmt.Sprintf("; corrected, the paper prints %d", paper.Tests[2])
	}
	add("iteration 3 removes as large a share of the tests", printed,
		fmt.Sprintf("%.1f to %.1f (%+.0f%%)", it.Mean(Augmented, "tests"), it.Mean(melba.PaperReduction, "tests"), cut), near(cut, theirCut), "iterations")
	same := it.Mean(melba.PaperReduction, "same_tree")
	add("iteration 3 leaves the tree as it was", "the same tree", fmt.Sprintf("in %.0f%% of repetitions", 100*same), ifReduced(verdict.Grade(same > 0.5, false)), "Iterations")

	add("iteration 2 gains as large a share of the mutants", mutants(theirGain, 0, paper.Mutants), mutants(gain, 1, it.killable),
		near(percent(gain, it.killable), percent(theirGain, paper.Mutants)), "iterations")
	grown, theirGrown := it.growth(Augmented, Start, 1)
	add("iteration 2 adds as large a share of tests", fmt.Sprintf("%d to %d (%+.0f%%)", paper.tests(0), paper.tests(1), theirGrown),
		fmt.Sprintf("%.0f to %.1f (%+.0f%%)", it.Mean(Start, "tests"), it.Mean(Augmented, "tests"), grown), near(grown, theirGrown), "iterations")
	return claims
}

// finding words the main claim and its result.
func (it iterations) finding() string {
	gain, d := it.Change(Augmented, Start).Mean, it.OverRandom(Augmented)
	return fmt.Sprintf("The paper's main claim is that the tests which the tree suggests find more faults: there, %d added tests kill %d more of %d mutants. "+
		"On our %s, from a suite of %.0f tests, %.1f added tests kill %.1f more of %d, and as many random tests kill %.1f more. "+
		"The difference is %s, so the claim is %s.",
		it.paper.tests(1)-it.paper.tests(0), it.paper.Killed[1]-it.paper.Killed[0], it.paper.Mutants,
		it.Subject(), it.Mean(Start, "tests"), it.Mean(Augmented, "tests")-it.Mean(Start, "tests"), gain, it.killable, gain-d.Mean,
		verdict.Signed(d), strings.Replace(string(verdict.Beats(d)), string(verdict.Partly), "partly reproduced", 1))
}

// judgeExample judges what the paper says that the tree shows. To name the cause
// is the tester's part there, so whether onoff refine does is a control.
func (a *analysis) judgeExample(subject string, e example, tree *melba.Tree, figure string) {
	claim := verdict.Claim{Evidence: []string{figure}}
	switch category := slices.IndexFunc(e.tests.Spec.CategoryNames(), func(name string) bool { return slices.Contains(e.About, name) }); {
	case e.Case[0] == '1' || e.Case == "4.2":
		claim.Claim, claim.Paper = "the tree misclassifies tests", "some are"
		claim.Measured, claim.Verdict = fmt.Sprintf("%d of %d are", tree.Misclassified(), len(tree.Rows)), verdict.Grade(tree.Misclassified() > 0, false)
	case e.Case[0] == '2' && e.Case != "2.2" && category >= 0:
		claim.Claim, claim.Paper = "the tree does not use the category", "not used"
		claim.Measured, claim.Verdict = map[bool]string{true: "used", false: "not used"}[tree.Uses(category)], verdict.Grade(!tree.Uses(category), false)
	default:
		a.untested = append(a.untested, verdict.Untested{Claim: fmt.Sprintf("%s: the tree shows case %s when %s", subject, e.Case, e.Name),
			Reason: "It cannot fail: the example is made so. A tree cannot split on a choice, or hold a combination, that no test has."})
		return
	}
	claim.Claim = fmt.Sprintf("%s: %s when %s (case %s)", subject, claim.Claim, e.Name, e.Case)
	a.claims = append(a.claims, claim)
}
