// Package refine runs MELBA on a user's suite, and words and writes the result.
package refine

import (
	"context"
	"math"
	"slices"
	"strings"

	"onoff/experiments/melba"
	"onoff/experiments/melba/partition"
	"onoff/experiments/stream"
	"onoff/figures/results"
)

// A Request says what to do with a suite.
type Request struct {
	Spec       *partition.Spec
	Suite      string // a path
	Candidates string // a path, or empty
	Options    melba.Options
	Reduction  *melba.Reduction // nil to keep all tests
	Seed       int64
}

// A Result holds the diagnosis of the suite as given, and what was made of it.
type Result struct {
	Request
	Tree      *melba.Tree
	Diagnosis melba.Diagnosis
	Augmented *melba.Tree     // nil without candidates
	Remaining melba.Diagnosis // of Augmented
	Reduced   *melba.Tree     // nil without a reduction
	steps     *results.Table
}

// Run diagnoses the suite, then augments and reduces it if asked to.
func Run(ctx context.Context, request Request) (*Result, error) {
	tests, given, err := abstract(request)
	if err != nil {
		return nil, err
	}
	r := &Result{Request: request, steps: results.New("steps", results.Text("step"), results.Int("tests"), results.Int("leaves"), results.Int("misclassified"))}
	candidates := melba.Rows(given, tests.Suite.Len())
	r.Tree = melba.Learn(tests, melba.Rows(0, given), r.Options)
	r.Diagnosis = r.Tree.Diagnose(candidates)
	r.record("as given", r.Tree)
	last := r.Tree
	if r.Candidates != "" {
		if last, err = last.Augment(ctx, candidates, func(t *melba.Tree) { r.record("candidates added", t) }); err != nil {
			return nil, err
		}
		r.Augmented, r.Remaining = last, last.Diagnose(candidates)
	}
	if r.Reduction != nil {
		r.Reduced = melba.Learn(tests, last.Reduce(*r.Reduction, stream.Seed(r.Seed).For("reduce").Rand()), r.Options)
		r.record("reduced", r.Reduced)
	}
	return r, nil
}

// abstract returns the suite's tests followed by the candidates, and the number of the former.
func abstract(request Request) (tests *melba.Tests, given int, err error) {
	suite, err := partition.ReadSuite(request.Suite)
	if err != nil {
		return nil, 0, err
	}
	given = suite.Len()
	if request.Candidates != "" {
		candidates, err := partition.ReadSuite(request.Candidates)
		if err != nil {
			return nil, 0, err
		}
		suite.Join(candidates)
	}
	tests, err = melba.Abstract(request.Spec, suite)
	return tests, given, err
}

func (r *Result) record(step string, t *melba.Tree) {
	r.steps.Row().Text(step).Int(len(t.Rows)).Int(len(t.Leaves)).Int(t.Misclassified())
}

// Problems returns the findings about the suite as given, most important first.
func (r *Result) Problems() *results.Table {
	return findingsTable("problems", r.Tree, r.Diagnosis.Findings)
}

// findingsTable returns a table of a tree's findings.
func findingsTable(name string, tree *melba.Tree, findings []melba.Finding) *results.Table {
	table := results.New(name, results.Text("case"), results.Text("category"), results.Text("choice"),
		results.Text("detail"), results.Text("action"), results.Text("tests"))
	for _, f := range findings {
		table.Row().Text(f.Case).Text(f.Category).Text(f.Choice).Text(f.Detail).Text(f.Action).Text(tree.Tests.List(f.Tests, math.MaxInt))
	}
	return table
}

// AnyCase selects every finding that asks for a change.
const AnyCase = "any"

// Count returns how many findings are of the cases. A bare number, such as 3,
// takes in its causes, but for the impossible combinations.
func (r *Result) Count(cases []string) (count int) {
	for _, f := range r.Diagnosis.Findings {
		problem, _, _ := strings.Cut(f.Case, ".")
		inGroup := slices.Contains(cases, problem) || slices.Contains(cases, AnyCase)
		if slices.Contains(cases, f.Case) || inGroup && f.Case != melba.Impossible {
			count++
		}
	}
	return count
}

// Selectors lists what Count takes.
func Selectors() []string {
	selectors := []string{"4"}
	for _, c := range melba.Cases {
		selectors = append(selectors, c.Number)
	}
	slices.Sort(selectors)
	return append(selectors, AnyCase)
}
