package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"onoff/experiments/melba"
	"onoff/experiments/melba/refine"
	"onoff/experiments/verdict"
	"onoff/figures"
	"onoff/figures/results"
)

// findings are the study's tables and trees.
type findings struct {
	series                        []Series
	claims                        verdict.Claims
	mutants, examples, iterations *results.Table
	exampleTrees, iterationTrees  []figures.Figure
}

func newFindings(programs []*program, series []Series) *findings {
	f := &findings{
		series:   series,
		mutants:  results.New("mutants", results.Text("subject"), results.Int("tests"), results.Int("mutants"), results.Int("equivalent"), results.Int("killable")),
		examples: results.New("examples", results.Text("subject"), results.Text("example"), results.Text("expected"), results.Text("case"), results.Text("detail"), results.Text("action")),
		iterations: results.New("iterations", results.Text("subject"), results.Text("step"), results.Real("tests", 1), results.Real("misclassified", 1),
			results.Real("killed", 1), results.Real("score", 1), results.Int("paper_tests"), results.Int("paper_misclassified"), results.Int("paper_killed"), results.Real("paper_score", 1)),
	}
	for _, p := range programs {
		f.mutants.Row().Text(p.name).Int(p.full.Suite.Len()).Int(p.kills.Mutants).Int(p.kills.Mutants - p.killable()).Int(p.killable())
		if p.Iterations != nil {
			f.addIterations(p, f.find(p.name, givenStart))
		}
		for i, e := range p.examples {
			f.addExample(p.name, i, e)
		}
	}
	for _, s := range series {
		f.claimControls(s)
	}
	return f
}

func (f *findings) find(subject, start string) Series {
	return f.series[slices.IndexFunc(f.series, func(s Series) bool { return s.Subject() == subject && s.Start() == start })]
}

// addExample looks for the expected finding or, failing that, its problem
// without the cause.
func (f *findings) addExample(subject string, index int, e example) {
	tree := melba.Learn(e.tests, e.rows, melba.DefaultOptions())
	problem, _, _ := strings.Cut(e.Case, ".")
	found, judged := melba.Finding{Case: "none"}, verdict.NotReproduced
	for _, finding := range tree.Diagnose(nil).Findings {
		names := strings.Split(finding.Category+" & "+finding.Choice, " & ")
		if slices.ContainsFunc(e.About, func(name string) bool { return !slices.Contains(names, name) }) {
			continue
		}
		if finding.Case == e.Case {
			found, judged = finding, verdict.Reproduced
			break
		}
		if finding.Case == problem && judged != verdict.Partly {
			found, judged = finding, verdict.Partly
		}
	}
	f.examples.Row().Text(subject).Text(e.Name).Text(e.Case).Text(found.Case).Text(found.Detail).Text(found.Action)
	f.claim(subject+": the tree shows it when "+e.Name, "case "+e.Case, "case "+found.Case, judged)
	f.exampleTrees = append(f.exampleTrees, refine.TreeFigure(fmt.Sprintf("%s-example-%d", subject, index+1), fmt.Sprintf("%s, case %s: %s.", subject, e.Case, e.Name), tree))
}

func (f *findings) addIterations(p *program, s Series) {
	flawed, repaired := melba.Learn(p.flawed, p.given, melba.DefaultOptions()), melba.Learn(p.repaired, p.given, melba.DefaultOptions())
	f.iterationTrees = append(f.iterationTrees,
		refine.TreeFigure(p.name+"-flawed", p.name+": the given suite under the flawed specification.", flawed),
		refine.TreeFigure(p.name+"-repaired", p.name+": the given suite under the repaired specification.", repaired))
	const unreported = -1
	paper := p.Iterations.Paper
	add := func(label, step string, misclassified float64, iteration int) {
		killed := s.Mean(step, "killed")
		theirs := [4]float64{math.NaN(), math.NaN(), math.NaN(), math.NaN()}
		if paper != nil && iteration != unreported {
			theirs[0], theirs[2] = float64(paper.Tests[iteration]), float64(paper.Killed[iteration])
			theirs[3] = percent(theirs[2], paper.Mutants)
			if iteration == 0 {
				theirs[1] = float64(paper.Misclassified)
			}
		}
		f.iterations.Row().Text(p.name).Text(label).Real(s.Mean(step, "tests")).Real(misclassified).Real(killed).Real(percent(killed, p.killable())).
			Real(theirs[0]).Real(theirs[1]).Real(theirs[2]).Real(theirs[3])
	}
	best := melba.Reductions[0].Name
	add("1: as given", Start, float64(flawed.Misclassified()), 0)
	add("specification repaired", Start, float64(repaired.Misclassified()), unreported)
	add("2: tests added", Augmented, s.Mean(Augmented, "misclassified"), 1)
	add("3: reduced", melba.PaperReduction, s.Mean(melba.PaperReduction, "misclassified"), 2)
	add("reduced by "+best, best, s.Mean(best, "misclassified"), unreported)
	if paper != nil {
		f.claimRepair(p, flawed.Misclassified(), repaired.Misclassified())
		f.claimIterations(p, s, cmp.Or(paper.ReducedTests, paper.Tests[2]))
	}
}

func percent(part float64, whole int) float64 { return 100 * part / float64(whole) }
